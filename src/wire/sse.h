/* Server-sent events, with LF, CRLF or CR at the ends of their lines. */
#ifndef SCRIM_WIRE_SSE_H
#define SCRIM_WIRE_SSE_H

#include "base/buf.h"

/* A zeroed one is at the start of a stream. */
typedef struct {
    size_t at;
    size_t line_start;
    bool after_cr;
} sse_splitter;

/* The length of the event that `bytes` start with, or 0 until more of it has come. A comment or a line end that stands
 * before an event counts as one, so that nothing waits. Give it the same start again until it finds one. */
size_t sse_split(sse_splitter *s, str bytes);

/* Appends the event's data lines, with LF between them. */
MUST_USE scrim_status sse_read_data(buf *out, str event, scrim_error *err);

/* Appends the event with other data, and its other lines as they are. */
MUST_USE scrim_status sse_rewrite(buf *out, str event, str data, scrim_error *err);

/* Appends a new event. `name` may be empty, and `data` is one line. */
MUST_USE scrim_status sse_write(buf *out, const char *name, str data, scrim_error *err);

#endif
