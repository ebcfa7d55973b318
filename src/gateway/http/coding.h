/* Compressed request bodies. */
#ifndef SCRIM_GATEWAY_HTTP_CODING_H
#define SCRIM_GATEWAY_HTTP_CODING_H

#include "base/buf.h"

typedef enum { CODING_IDENTITY, CODING_GZIP, CODING_DEFLATE, CODING_ZSTD } coding;

/* By its name in Content-Encoding. */
bool coding_find(coding *out, const char *name);

/* Replaces `body` with what it stands for. One that is damaged, cut short or followed by anything else is
 * SCRIM_ERR_TEXT, and one that stands for more than `max_bytes` SCRIM_ERR_LIMIT. Both sizes are below 4 GiB. */
MUST_USE scrim_status coding_decode(coding c, buf *body, size_t max_bytes, scrim_error *err);

#endif
