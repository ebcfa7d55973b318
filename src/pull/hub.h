/* Requests to Hugging Face, or to the mirror that HF_ENDPOINT names. HF_TOKEN goes to that address and no other. */
#ifndef SCRIM_PULL_HUB_H
#define SCRIM_PULL_HUB_H

#include "base/buf.h"

#include <curl/curl.h>

typedef struct {
    buf endpoint;     /* ends in a slash */
    const char *noun; /* for messages, since the address may hold a password */
    CURL *easy;
    struct curl_slist *authorization;
} hub;

/* Makes no connection yet. `h` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status hub_open(hub *h, scrim_error *err);
void hub_close(hub *h);

/* Where a body goes. */
typedef struct {
    /* `offset` is the count of bytes that are held, or 0 if the body starts afresh and they are to be dropped. */
    scrim_status (*write)(void *context, uint64_t offset, str bytes, scrim_error *err);
    void *context;
    uint64_t n_held; /* only what follows them is asked for */
    uint64_t most_bytes;
} hub_sink;

/* Gets `path`, which follows the endpoint. It follows redirects, takes up a broken transfer where it ended, and tries
 * a few times if the hub is busy. */
MUST_USE scrim_status hub_get(hub *h, const char *path, hub_sink sink, scrim_error *err);

#endif
