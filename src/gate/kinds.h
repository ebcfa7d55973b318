/* The names that a finding's `kind` can have. */
#ifndef SCRIM_GATE_KINDS_H
#define SCRIM_GATE_KINDS_H

#include "base/str.h"
#include "scrim.h"

/* The categories' names, DUMP_KIND and the rules' kinds, some more than once; NULL past the last. */
const char *kind_at(scrim_category *category, size_t index);

/* Gives the static string for `name`, in either ASCII case, and its category. False if there is no such kind. */
bool kind_find(const char **kind, scrim_category *category, str name);

#endif
