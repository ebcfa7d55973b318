/* Finds placeholders, exact and loose, in a text or in a stream that arrives in pieces. It knows shapes only: whether
 * one was issued is for the vault to say.
 *
 * Masking and restoring share this matcher, and the round trip is exact because of three of its properties:
 *  - An exact spelling is matched whole and alone, whatever stands around it.
 *  - A match depends on its own bytes, and on none before the end of the match that came before it.
 *  - A match that starts before an exact spelling cannot reach into it, unless it is MATCH_UNCLOSED without it. */
#ifndef SCRIM_MASK_MATCH_H
#define SCRIM_MASK_MATCH_H

#include "mask/placeholder.h"

/* How far the matcher looks behind a match. */
enum { MATCH_CONTEXT_BYTES = 2 };

/* A vault may hold any style, but a gateway issues only one, and other shapes are then plain text. The matches of one
 * style do not depend on what stands before them. */
typedef enum {
    SHAPES_ALL,
    SHAPES_KEYED, /* also in capitals without brackets */
    SHAPES_UUID,
} match_shapes;

static inline match_shapes match_shapes_of(scrim_style style)
{
    return style == SCRIM_STYLE_UUID ? SHAPES_UUID : SHAPES_KEYED;
}

typedef enum {
    MATCH_NONE,
    MATCH_PARTIAL,  /* the bytes from `start` could begin a placeholder: keep them back until more arrive */
    MATCH_UNCLOSED, /* not a placeholder, but the digits of a UUID put in its ending could make it one */
    MATCH_WHOLE,
} match_kind;

typedef struct {
    match_kind kind;
    size_t start;
    size_t end;
    size_t core_start; /* a part that is no syntax in any format, and without which the rest is no match */
    size_t core_end;
    placeholder name;
    bool surely_ours; /* no text has this spelling by chance */
} match;

/* The first match that starts at or after `from`. The bytes before `from` are context, and must not reach back past
 * the end of the previous match. MATCH_PARTIAL comes only if `more_follows`. */
match match_find(str text, size_t from, match_shapes shapes, bool more_follows);

/* The first match within bytes [start, end) of `text`, read in pieces; never MATCH_PARTIAL. */
MUST_USE scrim_status match_find_in_text(scrim_text *text, match *out, size_t start, size_t end, match_shapes shapes,
                                         scrim_error *err);

#endif
