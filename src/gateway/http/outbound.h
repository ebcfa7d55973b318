/* The request that goes on, put together from the client's. Nothing reaches it but through here. */
#ifndef SCRIM_GATEWAY_HTTP_OUTBOUND_H
#define SCRIM_GATEWAY_HTTP_OUTBOUND_H

#include "gateway/http/destination.h"
#include "gateway/http/inbound.h"
#include "wire/request.h"

/* A zeroed one is empty. */
typedef struct {
    const destination *to;
    const char *method;
    buf url; /* with a NUL after it */
    buf headers;
    buf body;
    buf sides;      /* the numbers of the texts that outbound_add_sides added */
    size_t n_taken; /* of those */
} outbound;

/* Adds to `req` each header and query field that is to be screened. One that is not text is SCRIM_ERR_TEXT. */
MUST_USE scrim_status outbound_add_sides(outbound *out, request *req, const inbound *in, scrim_error *err);

/* Then, once `req` is screened, one of these fills `out`. */
MUST_USE scrim_status outbound_write(outbound *out, const destination *to, const inbound *in, const request *req,
                                     const char *note, scrim_error *err);
MUST_USE scrim_status outbound_write_local(outbound *out, const destination *to, const inbound *in, const request *req,
                                           const char *model, scrim_error *err);

void outbound_free(outbound *out);

#endif
