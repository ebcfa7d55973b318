/* Who may use the gateway: programs that address it by its own name, and no web page. */
#ifndef SCRIM_GATEWAY_HTTP_CALLER_H
#define SCRIM_GATEWAY_HTTP_CALLER_H

#include "base/buf.h"

typedef struct {
    const char *name; /* that it was told to bind */
    bool is_exposed;  /* to other machines */
} own_address;

MUST_USE scrim_status caller_check(own_address own, const buf *headers, scrim_error *err);

#endif
