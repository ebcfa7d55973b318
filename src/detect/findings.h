/* Lists of findings, each a buf of scrim_finding. */
#ifndef SCRIM_DETECT_FINDINGS_H
#define SCRIM_DETECT_FINDINGS_H

#include "base/buf.h"

#define FINDING_LEAST_SCORE 0.40F /* a finding scores more than this */
#define FINDING_CERTAIN_SCORE 0.65F

static inline bool finding_is_certain(const scrim_finding *f)
{
    return f->score >= FINDING_CERTAIN_SCORE;
}

void findings_sort(buf *findings);

/* Sorts, and joins findings that overlap into one that covers them all. The best founded of them describes it: a
 * rule, else the user, else a certain span of the model, else a repeat. */
void findings_merge(buf *findings);

/* Sets the char_ offsets of merged findings. */
MUST_USE scrim_status findings_count_characters(buf *findings, scrim_text *text, scrim_error *err);

#endif
