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

/* `given` may be NULL, or be the shorter struct of an earlier header; the rest takes its defaults. */
MUST_USE scrim_status detector_read_options(scrim_options *out, const scrim_options *given, scrim_error *err);

#endif
