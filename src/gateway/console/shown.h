/* What the page is shown, as JSON. Offsets count UTF-8 bytes. Each gives NULL if memory is out. */
#ifndef SCRIM_GATEWAY_CONSOLE_SHOWN_H
#define SCRIM_GATEWAY_CONSOLE_SHOWN_H

#include "gateway/api/call.h"

/* Gives the page an object with `array` under `name`. */
MUST_USE scrim_status answer_array(call *c, const char *name, json_t *array, scrim_error *err);

const char *origin_name(text_origin origin);

json_t *shown_finding(const scrim_finding *f);

/* A masked_visitor that appends to the array `context`. */
MUST_USE scrim_status collect_masked(void *context, const masked_text *t, scrim_error *err);

#endif
