/* Results and logits as JSON. They are printed, not built as a tree, so that memory need not grow with them. */
#ifndef SCRIM_GATE_REPORT_H
#define SCRIM_GATE_REPORT_H

#include "gate/policy.h"

/* Is called between findings, and may empty the output. `run` may be NULL. */
typedef struct {
    scrim_status (*run)(void *context, scrim_error *err);
    void *context;
} report_drain;

/* Appends one line. `label` is a member to put first, with its comma, or is empty. */
MUST_USE scrim_status report_result(buf *out, report_drain drain, str label, const scrim_result *result,
                                    gate_action action, scrim_error *err);

/* Each appends one token's item of an array. */
typedef scrim_status token_reporter(buf *out, const scrim_logits *logits, size_t index, scrim_error *err);
MUST_USE token_reporter report_token_id, report_token_offsets, report_token_logits;

MUST_USE scrim_status report_logit(buf *out, const char *before, float logit, scrim_error *err);

#endif
