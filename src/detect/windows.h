/* Logits for texts of any length. A long text is read in overlapping windows, and each token takes its logits from
 * the window in which it has most context. Windows of several texts share a batch. */
#ifndef SCRIM_DETECT_WINDOWS_H
#define SCRIM_DETECT_WINDOWS_H

#include "model/model.h"

/* Reports a share of one stretch of the whole work. A zeroed one reports nothing. */
typedef struct {
    void (*report)(void *context, double share_done);
    void *context;
    double from, to;
} progress;

static inline void progress_report(progress p, double share)
{
    if (p.report != NULL) {
        p.report(p.context, p.from + (p.to - p.from) * share);
    }
}

/* `texts` is packed like a batch, but a text may be empty or of any length. Fills SCRIM_LABELS finite logits for each
 * token, and for each text the sensitivity logit of its most sensitive window, or -INFINITY if it has no tokens. */
MUST_USE scrim_status windows_read(const model *m, float *logits, float *sensitivity, const batch *texts, progress p,
                                   scrim_error *err);

#endif
