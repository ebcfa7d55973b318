/* The decision about one text: a file, a message or a tool's result. Nothing here keeps state. */
#ifndef SCRIM_GATE_GATE_H
#define SCRIM_GATE_GATE_H

#include "gate/policy.h"

/* All that a decision rests on. It holds no value. */
typedef struct {
    const scrim_finding *findings; /* borrowed */
    size_t n_findings;
    size_t n_distinct_certain;
    float sensitivity;
    bool is_dump;  /* of an environment */
    bool is_local; /* it holds local paths or a developer's log */
} gate_facts;

typedef struct {
    gate_action action;
    const char *kind;   /* static: of the finding that decided, or "environment_dump"; NULL if none did */
    const char *reason; /* static, and fit to follow "because": "it holds a private key" */
} gate_decision;

/* `findings` are those of `text`, merged. */
MUST_USE scrim_status gate_observe(gate_facts *out, const policy *p, scrim_text *text, const buf *findings,
                                   float sensitivity, scrim_error *err);

gate_decision gate_decide(const policy *p, const gate_facts *facts);

/* What one finding calls for by itself. Unless that is ACTION_PASS, it never leaves in clear. */
gate_action gate_action_for(const policy *p, const scrim_finding *f);

#endif
