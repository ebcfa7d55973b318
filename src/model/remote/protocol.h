/* What differs between llama-server and vLLM. */
#ifndef SCRIM_MODEL_REMOTE_PROTOCOL_H
#define SCRIM_MODEL_REMOTE_PROTOCOL_H

#include "base/str.h"

typedef struct {
    long status;
    const char *sign; /* in the reply */
    const char *meaning;
} known_refusal;

typedef struct {
    const char *name;
    const char *owner; /* `owned_by` in /v1/models */
    const char *path;
    const char *request_fields; /* up to the list of sequences */
    const char *items_key;      /* NULL if the reply is itself the list of items */
    const char *rows_key;
    bool runs_heads;       /* a row is the heads' output, not a hidden state */
    size_t request_tokens; /* that one request takes; a window always fits */
    size_t calls_at_once;
    const char *pooling_cure;
    const char *causal_cure;
    const char *split_cure; /* for too few rows; NULL if the server has no such habit */
    const known_refusal *refusals;
} server_protocol;

/* NULL for an unknown owner. */
const server_protocol *protocol_find(const char *owner);

/* What a reply of that status means, and its cure, or NULL. */
const char *protocol_explain(const server_protocol *p, long status, str reply);

#endif
