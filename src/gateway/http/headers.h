/* Lists of HTTP headers, and what becomes of each header on its way through. */
#ifndef SCRIM_GATEWAY_HTTP_HEADERS_H
#define SCRIM_GATEWAY_HTTP_HEADERS_H

#include "base/buf.h"

/* It points into its list. */
typedef struct {
    const char *name;
    const char *value;
} header;

/* A list is a buf, in the order of arrival. Neither argument holds a NUL; white space around the value is dropped. */
MUST_USE scrim_status headers_add(buf *list, str name, str value, scrim_error *err);

/* Steps through a list from `*at`, which starts at 0. */
bool headers_next(const buf *list, size_t *at, header *out);

/* The first value of that name, or NULL. Here and below, the case of letters does not matter. */
const char *headers_find(const buf *list, const char *name);

/* Whether `word` is one of the comma-separated words of any header of that name. */
bool headers_have_word(const buf *list, const char *name, const char *word);

typedef enum {
    FIELD_SCREENED, /* masked like any other text */
    FIELD_KEPT,     /* the provider's credential or protocol */
    FIELD_SHARED,   /* kept, and fit for the local model too */
    FIELD_DROPPED,
} field_fate;

field_fate request_header_fate(const buf *list, const char *name);

/* `name` is spelled as in the URL. */
field_fate query_field_fate(str name);

bool reply_header_is_relayed(const buf *list, const char *name);

#endif
