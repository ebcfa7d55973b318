/* For each rule, text that it must find and text in which nothing may be found, in the notation of marked.h.
 * Every value is invented. */
#ifndef SCRIM_TESTS_RULES_EXAMPLES_H
#define SCRIM_TESTS_RULES_EXAMPLES_H

#include <stddef.h>

typedef struct {
    const char *kind;
    const char *form;
    const char *const *texts; /* up to a NULL */
} rule_examples;

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Each ends with a row without a kind. */
extern const rule_examples personal_examples[];
extern const rule_examples id_examples[];
extern const rule_examples key_examples[];
extern const rule_examples assigned_examples[];

#endif
