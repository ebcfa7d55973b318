/* What the gateway has done, for the page. */
#ifndef SCRIM_GATEWAY_CONSOLE_REQUESTS_H
#define SCRIM_GATEWAY_CONSOLE_REQUESTS_H

#include "gateway/api/call.h"

/* Appends to `array` the requests that came after `*last_id`, and moves that on. */
MUST_USE scrim_status requests_collect(call *c, json_t *array, uint64_t *last_id, scrim_error *err);

#endif
