/* A value that is certain in one place is private wherever it stands. */
#ifndef SCRIM_DETECT_REPEATS_H
#define SCRIM_DETECT_REPEATS_H

#include "base/buf.h"

/* Appends a finding for each place where the value of a certain one stands as a whole word, unless that value is
 * shorter than four characters, longer than 1,024 bytes, or a password that is an ordinary word. Leaves `findings`
 * to be merged. */
MUST_USE scrim_status repeats_find(buf *findings, scrim_text *text, scrim_error *err);

#endif
