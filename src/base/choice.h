/* Names that a user may choose between. */
#ifndef SCRIM_BASE_CHOICE_H
#define SCRIM_BASE_CHOICE_H

#include "base/buf.h"

/* A list of them ends at a row without a name. */
typedef struct {
    const char *name;
    int value;
} named_choice;

/* In any case of letters. NULL if there is none. */
const named_choice *choice_find(const named_choice *choices, const char *name);

/* Appends "a, b or c". */
MUST_USE scrim_status choice_list(buf *out, const named_choice *choices, scrim_error *err);

#endif
