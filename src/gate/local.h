/* Signs that a text comes from the user's own machine. */
#ifndef SCRIM_GATE_LOCAL_H
#define SCRIM_GATE_LOCAL_H

#include "base/error.h"

#include <stdbool.h>

/* Whether it holds a path of the file system, a stack trace or a line of a log. */
MUST_USE scrim_status local_signs_find(bool *found, scrim_text *text, scrim_error *err);

#endif
