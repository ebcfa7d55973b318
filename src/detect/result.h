/* The inside of a scrim_result. */
#ifndef SCRIM_DETECT_RESULT_H
#define SCRIM_DETECT_RESULT_H

#include "base/buf.h"

struct scrim_result {
    buf findings;      /* of scrim_finding */
    size_t text_bytes; /* how long the text was */
    float sensitivity;
};

#endif
