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

/* Without a local model. Free it with policy_free. */
policy policy_defaults(void);
void policy_free(policy *p);

/* Sets the action for a category or a kind. SCRIM_ERR_ARGUMENT if `name` is neither. */
MUST_USE scrim_status policy_set_action(policy *p, const char *name, gate_action action, scrim_error *err);

/* The action for a kind: its own, set or by default, else its category's. False if scores decide. */
bool policy_action(const policy *p, gate_action *out, const char *kind, scrim_category category);

/* For scrim_options: the score above which the detector must report, for the thresholds to have their effect. */
float policy_least_score(const policy *p);

/* Appends bytes that differ between any two policies that could decide differently. */
MUST_USE scrim_status policy_describe(buf *out, const policy *p, scrim_error *err);

#endif
