/* Lets a caller take out some of a text's findings before they are merged. */
#ifndef SCRIM_DETECT_SIFT_H
#define SCRIM_DETECT_SIFT_H

#include "base/buf.h"

typedef void findings_sifter(const void *context, buf *findings);

/* For every later scan. Borrows `context`. */
void detector_sift_with(scrim_detector *detector, findings_sifter *sift, const void *context);

#endif
