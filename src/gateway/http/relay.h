/* A reply on its way from upstream to the client, with its values restored. */
#ifndef SCRIM_GATEWAY_HTTP_RELAY_H
#define SCRIM_GATEWAY_HTTP_RELAY_H

#include "gateway/http/upstream.h"

typedef enum {
    RELAY_RUNNING,
    RELAY_ENDED,
    RELAY_BROKEN,     /* upstream failed, or the client went */
    RELAY_UNRESTORED, /* the reply came, but cannot be given out */
} relay_state;

/* Set `watch` and zero the rest. */
typedef struct {
    client_watch watch;
    relay_state state;
    scrim_error fault; /* for the last two states */
    upstream_reply got;
    buf ready; /* for the client; the caller empties it */
    upstream_call *call;
    reply *restoring; /* NULL for a reply that is relayed as it is */
} relay;

/* Sends the request, which it borrows. Returns once the reply has ended or failed, or is known to be a stream.
 * A reply that succeeds goes through `r`, unless `req` is NULL. */
void relay_start(relay *y, upstream_pool *pool, const outbound *sent, const request *req, restorer r);

/* Waits until bytes are ready, or the relay has stopped running. */
void relay_pull(relay *y);

/* Adds an error to what is ready. False if that is no event of the stream, or nothing could be added. */
bool relay_abort(relay *y, const char *message);

void relay_free(relay *y);

#endif
