/* Calls to a provider or the local model. A reply is read only as fast as it is asked for. */
#ifndef SCRIM_GATEWAY_HTTP_UPSTREAM_H
#define SCRIM_GATEWAY_HTTP_UPSTREAM_H

#include "gateway/http/outbound.h"
#include "gateway/screen.h"

/* A call fails after so long without a byte. */
enum { UPSTREAM_SILENCE_SECONDS = 15 * 60 };

/* Connections that wait for their next call. Threads may share it. */
typedef struct upstream_pool upstream_pool;

MUST_USE scrim_status upstream_pool_open(upstream_pool **out, scrim_error *err);
void upstream_pool_close(upstream_pool *pool);

typedef struct upstream_call upstream_call;

/* What has come so far. */
typedef struct {
    unsigned status; /* 0 until the headers are whole */
    buf headers;
    buf body; /* decompressed; the caller empties it */
    bool has_ended;
} upstream_reply;

/* Borrows `sent` and the zeroed `got`. Nothing happens on the network until the first wait. */
MUST_USE scrim_status upstream_call_open(upstream_call **out, upstream_pool *pool, const outbound *sent,
                                         upstream_reply *got, scrim_error *err);

/* Waits until the headers become whole, the body is not empty or the reply ends. It fails soon after the client has
 * gone. A failure can bring some last bytes with it. */
MUST_USE scrim_status upstream_call_wait(upstream_call *call, client_watch watch, scrim_error *err);

/* Cancels the call, unless it has ended. */
void upstream_call_close(upstream_call *call);

#endif
