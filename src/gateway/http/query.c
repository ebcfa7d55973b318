#include "gateway/http/query.h"

#include <ctype.h>
#include <microhttpd.h>

/* Takes what comes before the first `mark` off `s`, and the mark with it. */
static str cut(str *s, char mark)
{
    const char *found = memchr(s->ptr, mark, s->len);
    str front = {s->ptr, found != NULL ? (size_t)(found - s->ptr) : s->len};
    *s = str_slice(*s, front.len + (found != NULL), s->len);
    return front;
}

bool query_next(str *query, query_field *out)
{
    while (query->len > 0) {
        out->whole = cut(query, '&');
        out->value = out->whole;
        out->name = cut(&out->value, '=');
        if (out->whole.len > 0) {
            return true;
        }
    }
    return false;
}

scrim_status query_decode(buf *out, str spelled, scrim_error *err)
{
    TRY(buf_printf(out, err, "%.*s", (int)spelled.len, spelled.ptr));
    for (char *plus = strchr(out->ptr, '+'); plus != NULL; plus = strchr(plus, '+')) {
        *plus = ' ';
    }
    out->len = MHD_http_unescape(out->ptr);
    return SCRIM_OK;
}

scrim_status query_encode(buf *out, str text, scrim_error *err)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        bool is_plain = c != '\0' && c < 0x80 && (isalnum(c) || strchr("-._~", c) != NULL);
        TRY(buf_printf(out, err, is_plain ? "%c" : "%%%02X", c));
    }
    return SCRIM_OK;
}
