/* Restores a JSON string, or a tool's arguments, while the pieces arrive. Pieces may be cut inside an escape, but not
 * inside a character's bytes. What is not restored keeps its spelling. */
#ifndef SCRIM_WIRE_PIECES_H
#define SCRIM_WIRE_PIECES_H

#include "wire/mender.h"
#include "json/escape.h"

/* The inside of one string. A zeroed one is at its start. */
typedef struct {
    buf raw;
    size_t n_read;       /* of `raw`, by the holdback */
    escape_cursor given; /* how far the output answers for */
    holdback holdback;
} string_pieces;

/* Appends what is settled, and after the last piece all the rest. */
MUST_USE scrim_status string_pieces_feed(string_pieces *p, buf *out, asker *a, str raw, bool is_last, scrim_error *err);

/* Leaves it at the start again. */
void string_pieces_free(string_pieces *p);

/* JSON text, which need not be valid. A zeroed one is at its start. */
typedef struct {
    string_pieces stretch; /* the string in hand, or what lies between two */
    buf held;              /* a string's output, while it may yet turn out to be a number */
    buf brackets;          /* that are open */
    bool in_string;
    bool after_backslash;
    bool after_colon;
    bool in_encrypted_argument;
} argument_pieces;

MUST_USE scrim_status argument_pieces_feed(argument_pieces *p, buf *out, asker *a, const map *encrypted, str json,
                                           bool is_last, scrim_error *err);
void argument_pieces_free(argument_pieces *p);

#endif
