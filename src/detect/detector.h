/* The inside of a scrim_detector. */
#ifndef SCRIM_DETECT_DETECTOR_H
#define SCRIM_DETECT_DETECTOR_H

#include "detect/windows.h"
#include "rules/rules.h"

struct scrim_detector {
    rules *rules;
    pool *threads;
    model model; /* without an encoder when rules alone were asked for */
    progress progress;
    /* May take out some of a text's findings before they are merged. NULL for none. */
    void (*sift)(const void *context, buf *findings);
    const void *sift_context;
};

#endif
