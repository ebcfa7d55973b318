/* What the user wants done with what is found. Once it is read it never changes, so threads may share it. */
#ifndef SCRIM_GATE_POLICY_H
#define SCRIM_GATE_POLICY_H

#include "base/buf.h"

/* From the mildest to the strictest: of several, the last in this order decides. */
typedef enum { ACTION_PASS, ACTION_MASK, ACTION_ASK, ACTION_LOCAL, ACTION_REJECT } gate_action;

/* As in the configuration and in JSON results: "pass". */
const char *action_name(gate_action action);

typedef struct {
    float ask_above;
    float mask_from;
    float local_sensitivity;
    size_t local_findings;
    bool has_local_model;
    buf actions; /* for categories and kinds */
} policy;

/* Appends bytes that differ between any two policies that could decide differently. */
MUST_USE scrim_status policy_describe(buf *out, const policy *p, scrim_error *err);

#endif
