/* Finds which rules' labels stand before a number, in a time that does not grow with the number of labels. */
#ifndef SCRIM_RULES_LABELS_H
#define SCRIM_RULES_LABELS_H

#include "base/buf.h"

#include <stdint.h>

/* A zeroed index is empty. It borrows its phrases. */
typedef struct {
    uint16_t chains[1024]; /* by a phrase's first three bytes: one more than the index of its last entry */
    buf entries;
} labels;

typedef scrim_status trigger_hit(void *context, size_t rule_index, size_t at, scrim_error *err);

/* `phrases` are a rule's `labels`. */
MUST_USE scrim_status labels_add(labels *l, const char *phrases, size_t rule_index, scrim_error *err);
void labels_free(labels *l);

/* Calls `hit` for each label of the number at `at`. */
MUST_USE scrim_status labels_find(const labels *l, str text, size_t at, trigger_hit *hit, void *context,
                                  scrim_error *err);

#endif
