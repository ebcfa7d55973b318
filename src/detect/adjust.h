/* What the program changes in a detector once it is open. Each holds for every later scan. */
#ifndef SCRIM_DETECT_ADJUST_H
#define SCRIM_DETECT_ADJUST_H

#include "base/buf.h"

/* May take out some of a text's findings before they are merged. */
typedef void findings_sifter(const void *context, buf *findings);

/* Borrows `context`. */
void detector_sift_with(scrim_detector *detector, findings_sifter *sift, const void *context);

/* Has the rules find the running user's login names: the account's, USER, LOGNAME and the last part of HOME. */
MUST_USE scrim_status detector_add_own_names(scrim_detector *detector, scrim_error *err);

#endif
