/* What a model takes for personal data in code, prompts and tools' output, though its place or its words show that it
 * is none. An agent needs these intact. */
#ifndef SCRIM_DETECT_HARMLESS_H
#define SCRIM_DETECT_HARMLESS_H

#include "base/str.h"
#include "scrim.h"

/* Of a model's span in `text`. It reads a fixed amount around the span. */
bool span_is_harmless(const scrim_finding *f, str text);

#endif
