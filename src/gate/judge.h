/* The steps that the commands, the HTTP routes and the public interface share, so that they treat a text alike. */
#ifndef SCRIM_GATE_JUDGE_H
#define SCRIM_GATE_JUDGE_H

#include "gate/gate.h"
#include "gate/lists.h"

/* Both are borrowed. */
typedef struct {
    const policy *policy;
    word_lists *lists;
    bool is_lasting; /* the lists may change while it is in use, so each scan looks at them again */
} user_wishes;

/* Has an open detector follow `wishes`, which it borrows, and find the user's login names. Its least_score must be the
 * policy's. */
MUST_USE scrim_status judge_instruct(scrim_detector *detector, user_wishes *wishes, scrim_error *err);

/* What the gate does with `text`, whose scan gave `result`. */
MUST_USE scrim_status judge_decide(gate_decision *out, const policy *p, scrim_text *text, const scrim_result *result,
                                   scrim_error *err);

/* Turns what was found into what is to be masked: with the values of a dump, and without what the policy passes. */
MUST_USE scrim_status judge_choose(buf *findings, const policy *p, scrim_text *text, scrim_error *err);

static inline bool judge_lets_leave(gate_decision d)
{
    return d.action < ACTION_LOCAL;
}

#endif
