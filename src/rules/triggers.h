/* Finds, in one pass, every place where some rule is worth trying. */
#ifndef SCRIM_RULES_TRIGGERS_H
#define SCRIM_RULES_TRIGGERS_H

#include "rules/labels.h"
#include "rules/rule.h"

/* A zeroed index is empty. It borrows its rules. */
typedef struct {
    uint8_t pairs[256][256 / 8]; /* a bit for each two bytes that can begin a trigger */
    buf literals[256];           /* by a hash of the first two bytes */
    buf single_bytes;
    buf numbers;
    labels labels;
} triggers;

MUST_USE scrim_status triggers_add(triggers *t, const rule *row, size_t rule_index, scrim_error *err);
void triggers_free(triggers *t);

/* Calls `hit` for each trigger, in the order of the text. */
MUST_USE scrim_status triggers_find(const triggers *t, str text, trigger_hit *hit, void *context, scrim_error *err);

#endif
