/* Fetches PII-Tracer, checks it, and makes it the default model. */
#ifndef SCRIM_PULL_PULL_H
#define SCRIM_PULL_PULL_H

#include "model/installed.h"
#include "pull/fetch.h"

typedef struct {
    layout_kind layout;
    const char *repository;        /* OWNER/NAME[@REVISION], or NULL for the published one */
    const scrim_options *detector; /* the kernels and threads for the self-check */
    pull_watcher watcher;
} pull_request;

/* After a failure the default is what it was, and what was fetched is kept for the next try. It waits for any other
 * pull to end. `out` starts zeroed, and is freed also after a failure. */
MUST_USE scrim_status pull(installed_model *out, const pull_request *request, scrim_error *err);

#endif
