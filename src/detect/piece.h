/* A text is searched a piece at a time, so that memory does not grow with it. A piece is a core, for which it
 * answers, between margins, which are context. Findings that cross a seam come from both sides, and merge. */
#ifndef SCRIM_DETECT_PIECE_H
#define SCRIM_DETECT_PIECE_H

#include "base/buf.h"

enum { PIECE_BYTES = 256 * 1024 }; /* of a core */

typedef struct {
    size_t start, end;
} range;

typedef struct {
    str bytes;     /* whole characters; valid until the text's next read */
    size_t offset; /* of `bytes` in the text */
    range core;    /* in the text */
} piece;

/* The core that begins at `start`. */
range piece_core(const scrim_text *text, size_t start);

/* `margin` is at least 4 bytes. */
MUST_USE scrim_status piece_read(piece *out, scrim_text *text, range core, size_t margin, scrim_error *err);

/* Appends to `findings` those of `found` that touch the core, moved from offsets in the piece to offsets in the text.
 */
MUST_USE scrim_status piece_keep(const piece *p, buf *findings, const buf *found, scrim_error *err);

#endif
