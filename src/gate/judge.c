#include "gate/judge.h"

#include "detect/adjust.h"
#include "detect/findings.h"
#include "detect/result.h"
#include "gate/dump.h"

static scrim_status drop_allowed(void *context, buf *findings, scrim_text *text, scrim_error *err)
{
    const user_wishes *w = context;
    TRY(w->is_lasting ? lists_refresh(w->lists, err) : SCRIM_OK);
    return lists_drop_allowed(w->lists, findings, text, err);
}

/* A repeat can lie within an allowed value too. */
static scrim_status follow_wishes(void *context, buf *findings, scrim_text *text, scrim_error *err)
{
    const user_wishes *w = context;
    TRY(lists_drop_allowed(w->lists, findings, text, err));
    TRY(lists_find_denied(w->lists, findings, text, err));
    gate_untangle(w->policy, findings);
    return SCRIM_OK;
}

scrim_status judge_instruct(scrim_detector *detector, user_wishes *wishes, scrim_error *err)
{
    detector_sift_with(detector, (findings_sifter){drop_allowed, follow_wishes, wishes});
    return detector_add_own_names(detector, err);
}

scrim_status judge_decide(gate_decision *out, const policy *p, scrim_text *text, const scrim_result *result,
                          scrim_error *err)
{
    gate_facts facts;
    TRY(gate_observe(&facts, p, text, &result->findings, result->sensitivity, err));
    *out = gate_decide(p, &facts);
    return SCRIM_OK;
}

scrim_status judge_choose(buf *findings, const policy *p, scrim_text *text, scrim_error *err)
{
    TRY(dump_find(findings, text, err));
    gate_drop_passed(p, findings);
    findings_merge(findings);
    return SCRIM_OK;
}
