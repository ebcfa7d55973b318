/* PII-Tracer on llama-server or vLLM, as an encoder. Token ids go out, and a row for each must come back. */
#ifndef SCRIM_MODEL_REMOTE_REMOTE_H
#define SCRIM_MODEL_REMOTE_REMOTE_H

#include "model/checkpoint.h"
#include "model/encoder.h"

/* Whether a value of --model names servers. */
static inline bool remote_is_named(const char *value)
{
    return value != NULL && strstr(value, "://") != NULL;
}

/* Checks the URLs of options->model, and connects to none. `*out` is set also after a failure, and is to be closed. */
MUST_USE scrim_status remote_open(encoder **out, const scrim_options *options, const kernel_set *kernels, pool *threads,
                                  scrim_error *err);

/* Asks each server what it is, and probes it. The encoder may run once this has passed. Borrows `files`, which need
 * have no backbone. */
MUST_USE scrim_status remote_connect(encoder *e, const checkpoint *files, size_t window_tokens, scrim_error *err);

/* Appends the URLs and what the servers gave for a fixed input, which differs once their weights do. */
MUST_USE scrim_status remote_describe(const encoder *e, buf *out, scrim_error *err);

#endif
