/* One request, from its first line to the last byte of its answer. All of it happens on its connection's thread. */
#ifndef SCRIM_GATEWAY_HTTP_VISIT_H
#define SCRIM_GATEWAY_HTTP_VISIT_H

#include "gateway/api/token.h"
#include "gateway/console/directory.h"
#include "gateway/http/client.h"
#include "gateway/http/upstream.h"
#include "gateway/server.h"

#include <stdatomic.h>

/* What all visits share. */
typedef struct {
    server_options options;
    own_address own;
    destinations destinations;
    upstream_pool *pool;
    access_token user_token;
    access_token console_token; /* ends with this gateway, so a page that outlives it has nothing to give away */
    listing listing;
    atomic_size_t n_sent, n_local, n_rejected, n_failed;
} venue;

typedef struct visit visit;

/* `target` is the URL as it was spelled. NULL if memory is out. */
visit *visit_open(venue *shared, client *c, const char *target);

/* Is called once the headers are in, then with each piece of the body, then with none. MHD_NO hangs up. */
enum MHD_Result visit_step(visit *v, const char *method, str piece);

/* Cancels what is left to do. */
void visit_close(visit *v);

#endif
