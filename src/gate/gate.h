/* The decision about one text: a file, a message or a tool's result. Nothing here keeps state. */
#ifndef SCRIM_GATE_GATE_H
#define SCRIM_GATE_GATE_H

#include "gate/kinds.h"
#include "gate/policy.h"

/* All that a decision rests on. It holds no value. */
typedef struct {
    const scrim_finding *findings; /* borrowed */
    size_t n_findings;
    size_t n_distinct_certain; /* up to the policy's local_findings */
    float sensitivity;
    bool is_dump;  /* of an environment */
    bool is_local; /* it holds local paths or a developer's log */
} gate_facts;

typedef struct {
    gate_action action;
    const char *kind;   /* static: of the finding that decided, or "environment_dump"; NULL if none did */
    const char *reason; /* static, and fit to follow "because": "it holds a private key" */
} gate_decision;

/* `findings` are those of `text`, merged. What matters only with a local model is left at zero without one. */
MUST_USE scrim_status gate_observe(gate_facts *out, const policy *p, scrim_text *text, const buf *findings,
                                   float sensitivity, scrim_error *err);

gate_decision gate_decide(const policy *p, const gate_facts *facts);

/* What one finding calls for by itself. Unless that is ACTION_PASS, it never leaves in clear. */
gate_action gate_action_for(const policy *p, const scrim_finding *f);

/* Sorts, and takes out what the policy passes, with the model's findings and repeats inside a rule's that it passes.
 * Call it before findings_merge, so that a kind that is passed cannot swallow one that is not. */
void gate_drop_passed(const policy *p, buf *findings);

/* The same, but it keeps each passed finding that overlaps only its like, for a listing of all that was found. */
void gate_untangle(const policy *p, buf *findings);

#endif
