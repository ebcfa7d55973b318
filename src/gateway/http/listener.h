/* The socket that the gateway listens on. */
#ifndef SCRIM_GATEWAY_HTTP_LISTENER_H
#define SCRIM_GATEWAY_HTTP_LISTENER_H

#include "gateway/http/caller.h"

typedef struct {
    int fd; /* the caller closes it */
    uint16_t port;
    own_address own;
    char root[128]; /* the URL by which this machine reaches it */
} listener;

/* Borrows `address`, which may also be a name. Port 0 is any that is free. */
MUST_USE scrim_status listener_open(listener *out, const char *address, uint16_t port, scrim_error *err);

#endif
