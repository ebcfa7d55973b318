/* Whether a model finds the obvious, as this machine runs it. */
#ifndef SCRIM_PULL_SELF_CHECK_H
#define SCRIM_PULL_SELF_CHECK_H

#include "base/error.h"

/* Reads a few invented sentences with the options' model, on the CPU and without the rules. SCRIM_ERR_MODEL unless f32
 * finds their values; `needs_f32` is set if int8 then gives other spans. */
MUST_USE scrim_status self_check(bool *needs_f32, const scrim_options *options, scrim_error *err);

#endif
