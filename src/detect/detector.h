/* The inside of a scrim_detector. */
#ifndef SCRIM_DETECT_DETECTOR_H
#define SCRIM_DETECT_DETECTOR_H

#include "detect/adjust.h"
#include "detect/windows.h"
#include "rules/rules.h"

struct scrim_detector {
    rules *rules;
    pool *threads;
    model model; /* without an encoder when rules alone were asked for */
    progress progress;
    findings_sifter sifter; /* or zeroed */
};

#endif
