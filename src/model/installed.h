/* The record of the model that `scrim pull` installed. Writing it is what makes that model the default. */
#ifndef SCRIM_MODEL_INSTALLED_H
#define SCRIM_MODEL_INSTALLED_H

#include "base/buf.h"

/* In the state folder. Were it in the cache, a cleaner could swap the default for a weaker model unnoticed. */
#define INSTALLED_FOLDER "pulled"

typedef struct {
    buf folder; /* its path; empty if none is installed */
    bool needs_f32;
} installed_model;

/* `out` starts zeroed, and is freed also after a failure. A record that cannot be read is an error, as is one whose
 * folder is gone: neither is a reason to go on with the built-in model. */
MUST_USE scrim_status installed_read(installed_model *out, scrim_error *err);
void installed_free(installed_model *m);

/* Sets the empty `folder` to the path that a model of that name has. */
MUST_USE scrim_status installed_name(installed_model *m, const char *name, scrim_error *err);

/* Fails if there is a record of a newer format, which must stay as it is. */
MUST_USE scrim_status installed_check_version(scrim_error *err);

MUST_USE scrim_status installed_write(const installed_model *m, scrim_error *err);

#endif
