/* What stands between the quotes of a JSON string: its `raw` bytes, and the text that they spell. */
#ifndef SCRIM_JSON_ESCAPE_H
#define SCRIM_JSON_ESCAPE_H

#include "base/buf.h"

#include <stdint.h>

/* The length of the escape that `raw` starts with, or 0 if it is not a whole and valid one. */
size_t escape_len(str raw);

/* The character at `*at`, which moves past it. It may be NUL or a lone surrogate. A backslash that starts no escape
 * stands for itself. */
int32_t escape_next(str raw, size_t *at);

/* U+FFFD for a NUL or a lone surrogate, and else the character itself. */
int32_t escape_readable(int32_t c);

/* The bytes from `*at` that read the same whatever follows: unless `is_last`, all but a cut escape or the first half of
 * a surrogate pair. `*at` moves past them. */
str escape_take_settled(str raw, size_t *at, bool is_last);

/* Appends the text as valid UTF-8, with U+FFFD for a NUL or a lone surrogate. */
MUST_USE scrim_status escape_decode(buf *out, str raw, scrim_error *err);

/* Appends the text with those two as they are, which escape_next and escape_encode understand. */
MUST_USE scrim_status escape_decode_exactly(buf *out, str raw, scrim_error *err);

/* One place in both the raw bytes and what escape_decode makes of them. */
typedef struct {
    size_t raw;
    size_t text;
} escape_cursor;

/* Moves on to offset `text`, which is at a character's edge, and gives the raw offset. */
size_t escape_seek(escape_cursor *c, str raw, size_t text);

/* Append `text` with the escapes that it needs, without and with quotes. */
MUST_USE scrim_status escape_encode(buf *out, str text, scrim_error *err);
MUST_USE scrim_status escape_quote(buf *out, str text, scrim_error *err);

#endif
