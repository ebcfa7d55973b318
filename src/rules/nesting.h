/* Text that stands inside a string, as a file does in a tool's JSON result, or inside several. Its `depth` is the
 * number of backslashes before the n of one of its line breaks: 0 in plain text, and then 1, 2, 4. */
#ifndef SCRIM_RULES_NESTING_H
#define SCRIM_RULES_NESTING_H

#include "base/str.h"

/* By the backslashes before it: the depth of the text in which the letter at `at` is an escape, or of the text that
 * the quote at `at` encloses. */
size_t nesting_depth_of(str text, size_t at);

typedef struct {
    size_t depth;
    char quote; /* of the string; NUL at depth 0 */
} nesting;

/* Of the text at `at`, going by its line so far. */
nesting nesting_at(str text, size_t at);

/* Whether the escape of a line break or tab, or the string's closing quote, starts at `at`. */
bool nesting_breaks_at(nesting n, str text, size_t at);

#endif
