/* A tool's output is often JSON inside a text. This is a view of it with the escapes of its strings read, so that
 * detection sees lines and names as a person would. The text itself is masked as it stands. */
#ifndef SCRIM_GATEWAY_SCREEN_ESCAPES_H
#define SCRIM_GATEWAY_SCREEN_ESCAPES_H

#include "base/buf.h"

/* Borrows the original, and is no copy unless that holds such a string. */
typedef struct {
    str text;
    str original;
    buf copy;
    buf escapes;
} unescaped;

/* Reads each string in double quotes whose escapes are all JSON's. One of several lines comes to stand on lines of its
 * own. `out` must be zeroed, and is to be freed also after a failure. */
MUST_USE scrim_status unescape(unescaped *out, str original, scrim_error *err);
void unescaped_free(unescaped *u);

static inline bool unescaped_differs(const unescaped *u)
{
    return u->escapes.len > 0;
}

/* Appends `found`, findings in the view, to `findings` with their offsets in the original. */
MUST_USE scrim_status unescaped_map_back(const unescaped *u, buf *findings, const buf *found, scrim_error *err);

/* Whether an escape of a line break or a tab starts at `at` in the original. */
bool unescaped_has_break_at(const unescaped *u, size_t at);

/* Fills the empty `out` with a value as it reads out of a string, unless it holds no escape or one that is not JSON's.
 * A password that is found in the one spelling comes back in the other. */
MUST_USE scrim_status unescape_value(buf *out, str value, scrim_error *err);

#endif
