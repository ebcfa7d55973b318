/* Text with its expected findings «marked». So that no key-shaped string stands in the source, ‹a36› is 36 generated
 * characters: a for letters and digits, u for capitals and digits, h for hex, b for base64. */
#ifndef SCRIM_TESTS_RULES_MARKED_H
#define SCRIM_TESTS_RULES_MARKED_H

#include "rules/rules.h"

/* Appends the text with its generated parts filled in, and with or without the marks. */
void marked_expand(buf *out, const char *marked, bool keep_marks);

/* Whether a scan gives exactly the marked ranges, each of that kind unless it is NULL. Prints any difference. */
bool marked_agrees(rules *r, const char *marked, const char *kind);

/* A cmocka group's set-up and tear-down: the state is an open `rules`. */
int rules_set_up(void **state);
int rules_tear_down(void **state);

#define assert_marked(state, marked, kind) assert_true(marked_agrees(*(state), (marked), (kind)))

#endif
