/* What the program changes in a detector once it is open. Each holds for every later scan. */
#ifndef SCRIM_DETECT_ADJUST_H
#define SCRIM_DETECT_ADJUST_H

#include "base/buf.h"

/* May take findings out and put others in. They are in no order, and may overlap. A failure fails the scan. */
typedef scrim_status findings_step(void *context, buf *findings, scrim_text *text, scrim_error *err);

typedef struct {
    findings_step *before_repeats;
    findings_step *before_merge;
    void *context; /* borrowed */
} findings_sifter;

void detector_sift_with(scrim_detector *detector, findings_sifter sifter);

/* Has the rules find the running user's login names: the account's, USER, LOGNAME and the last part of HOME. */
MUST_USE scrim_status detector_add_own_names(scrim_detector *detector, scrim_error *err);

#endif
