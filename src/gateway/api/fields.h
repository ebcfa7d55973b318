/* The fields of a call's JSON body. A refusal names the field, and never quotes its value. */
#ifndef SCRIM_GATEWAY_API_FIELDS_H
#define SCRIM_GATEWAY_API_FIELDS_H

#include "base/choice.h"
#include "gateway/api/call.h"

/* Parses the body, which must be an object, into c->parsed. Unless `known` is NULL, it lists every field allowed. */
MUST_USE scrim_status fields_parse(call *c, const named_choice *known, scrim_error *err);

/* `value`, NULL if it is missing, must be a string without a NUL. `out` lasts as long as the call, and a NUL follows
 * it. */
MUST_USE scrim_status field_as_text(str *out, const json_t *value, const char *name, scrim_error *err);

/* These leave `*out` as it is if the field is missing or null. */
MUST_USE scrim_status field_read_name(const call *c, const char **out, const char *name, scrim_error *err);
MUST_USE scrim_status field_read_choice(const call *c, int *out, const char *name, const named_choice *choices,
                                        scrim_error *err);

#endif
