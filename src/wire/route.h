/* The routes that the gateway relays, and the dialect that each speaks. Any other route is refused. */
#ifndef SCRIM_WIRE_ROUTE_H
#define SCRIM_WIRE_ROUTE_H

#include "gate/config.h"

typedef struct dialect dialect;

typedef struct {
    const char *method;
    const char *path; /* a pattern */
    const dialect *dialect;
    bool has_body;
    bool has_reply_text; /* a reply that succeeds may hold placeholders */
} route;

/* `path` is without its query. `hint` settles a path that providers share, such as /v1/models. NULL if there is none.
 */
const route *route_find(str method, str path, provider hint);

provider route_provider(const route *r);

/* Appends `path` with `model` for the model that it names, or as it is if it names none. */
MUST_USE scrim_status route_with_model(buf *out, const route *r, str path, const char *model, scrim_error *err);

/* The status for a refusal, which that provider's clients show and do not retry. */
unsigned provider_refusal_status(provider p);

/* Appends the JSON body of an error, in that provider's shape for that HTTP status. */
MUST_USE scrim_status provider_error_body(buf *out, provider p, unsigned http_status, const char *message,
                                          scrim_error *err);

#endif
