/* The fields of a URL's query. */
#ifndef SCRIM_GATEWAY_HTTP_QUERY_H
#define SCRIM_GATEWAY_HTTP_QUERY_H

#include "base/buf.h"

/* As they are spelled in the URL. */
typedef struct {
    str whole;
    str name;
    str value;
} query_field;

/* Takes the first field off `query`, which is without its question mark. */
bool query_next(str *query, query_field *out);

/* Fills the empty `out` with what a name or a value stands for, which can be any bytes. */
MUST_USE scrim_status query_decode(buf *out, str spelled, scrim_error *err);

/* Appends `text` as a name or a value. */
MUST_USE scrim_status query_encode(buf *out, str text, scrim_error *err);

#endif
