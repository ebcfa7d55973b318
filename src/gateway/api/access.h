/* Who may call one of the gateway's own routes. */
#ifndef SCRIM_GATEWAY_API_ACCESS_H
#define SCRIM_GATEWAY_API_ACCESS_H

#include "gateway/api/call.h"

/* Fails unless the headers hold the user's token, or that of this gateway's console. That calls for a 401. */
MUST_USE scrim_status access_check_token(const venue *shared, const buf *headers, scrim_error *err);

/* Checks the call's origin and its token. */
MUST_USE scrim_status access_check(call *c, scrim_error *err);

#endif
