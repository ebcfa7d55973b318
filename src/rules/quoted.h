/* Reads a string literal of any common language, also one inside another string, where its quotes are escaped. */
#ifndef SCRIM_RULES_QUOTED_H
#define SCRIM_RULES_QUOTED_H

#include "rules/rule.h"

/* Makes the candidate the inside of the literal that starts at `at`, prefix (b, r, @) and all. One that is never
 * closed ends with its line. False if none starts there. */
bool quoted_read(candidate *c, size_t at);

/* Extends what quoted_read() gave over the literals that are added to it with +, or, `in_brackets`, that just follow.
 */
void quoted_join(candidate *c, bool in_brackets);

/* Extends it to a later quote that ends the line, if no space or further name comes between. A shell joins such parts,
 * and people write quotes inside quotes. `at` is as for quoted_read(). */
void quoted_take_word(candidate *c, size_t at);

/* The quote of the string in which `at` stands, going by the line so far; NUL outside strings. */
char quoted_enclosing(str text, size_t at);

#endif
