/* Which program a request comes from. */
#ifndef SCRIM_GATEWAY_HTTP_CLIENT_NAME_H
#define SCRIM_GATEWAY_HTTP_CLIENT_NAME_H

#include "base/buf.h"

/* A static name, or "other". It is never the client's own words, which can hold anything. */
const char *client_name(const buf *headers);

#endif
