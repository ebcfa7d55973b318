/* Keeps what a policy passes apart from what it does not, where findings overlap. */
#include "gate/gate.h"

#include "detect/findings.h"
#include "gate/dump.h"

static bool is_passed(const policy *p, const scrim_finding *f)
{
    return gate_action_for(p, f) == ACTION_PASS;
}

/* A rule knows better than the model what stands in its range, but the value of a dump may be anything. */
static bool overrules(const policy *p, const scrim_finding *f)
{
    return f->source == SCRIM_FROM_RULE && is_passed(p, f) && strcmp(f->kind, DUMP_KIND) != 0;
}

static void drop_overruled(const policy *p, buf *findings)
{
    scrim_finding *all = BUF_ITEMS(findings, scrim_finding);
    size_t count = BUF_COUNT(findings, scrim_finding);
    size_t n_kept = 0;
    size_t passed_end = 0;
    for (size_t i = 0, ahead = 0; i < count; i++) {
        for (; ahead < count && all[ahead].start <= all[i].start; ahead++) {
            passed_end = overrules(p, &all[ahead]) ? max_size(passed_end, all[ahead].end) : passed_end;
        }
        if (all[i].source == SCRIM_FROM_RULE || all[i].source == SCRIM_FROM_USER || all[i].end > passed_end) {
            all[n_kept++] = all[i];
        }
    }
    findings->len = n_kept * sizeof *all;
}

/* `keeps_apart` keeps the passed findings that overlap none that is masked. */
static void sift(const policy *p, buf *findings, bool keeps_apart)
{
    findings_sort(findings);
    drop_overruled(p, findings);
    scrim_finding *all = BUF_ITEMS(findings, scrim_finding);
    size_t count = BUF_COUNT(findings, scrim_finding);
    size_t n_kept = 0;
    size_t masked_end = 0;
    for (size_t i = 0, next_masked = 0; i < count; i++) {
        while (next_masked < count && (next_masked < i || is_passed(p, &all[next_masked]))) {
            next_masked++;
        }
        bool overlaps = all[i].start < masked_end || (next_masked < count && all[next_masked].start < all[i].end);
        if (next_masked == i) {
            masked_end = max_size(masked_end, all[i].end);
        }
        if (next_masked == i || (keeps_apart && !overlaps)) {
            all[n_kept++] = all[i];
        }
    }
    findings->len = n_kept * sizeof *all;
}

void gate_untangle(const policy *p, buf *findings)
{
    sift(p, findings, true);
}

void gate_drop_passed(const policy *p, buf *findings)
{
    sift(p, findings, false);
}
