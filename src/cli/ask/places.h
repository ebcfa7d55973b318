/* Moves through a text by characters as a reader sees them, so an emoji or a letter with its accents is one step. */
#ifndef SCRIM_CLI_ASK_PLACES_H
#define SCRIM_CLI_ASK_PLACES_H

#include "base/text.h"

/* Reads the whole code points within bytes [*start, end), and moves `*start` to the first. `end` may be past the text.
 */
MUST_USE scrim_status place_read(scrim_text *text, str *out, size_t *start, size_t end, scrim_error *err);

/* Moves `*at` by that many characters, or lines, as far as the text goes. A long line counts as several. */
MUST_USE scrim_status place_step(scrim_text *text, size_t *at, int n_characters, scrim_error *err);
MUST_USE scrim_status place_step_lines(scrim_text *text, size_t *at, int n_lines, size_t n_columns, scrim_error *err);

#endif
