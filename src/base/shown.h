/* Steps through valid UTF-8 by the characters that a reader would be shown, where programs write them another way:
 * a JSON escape, also from a string within a string, is its character, and a terminal's colour code is one ESC. */
#ifndef SCRIM_BASE_SHOWN_H
#define SCRIM_BASE_SHOWN_H

#include "base/str.h"

#include <stdint.h>

/* As utf8_next and utf8_previous. */
int32_t shown_next(str text, size_t *at);
int32_t shown_previous(str text, size_t *at);

#endif
