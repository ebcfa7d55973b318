/* What users call the styles and the formats. */
#ifndef SCRIM_MASK_NAMES_H
#define SCRIM_MASK_NAMES_H

#include "base/choice.h"

extern const named_choice style_names[];

/* They are file extensions too. */
extern const named_choice format_names[];

#endif
