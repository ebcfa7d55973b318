#include "wire/sse.h"

static size_t cut(sse_splitter *s)
{
    size_t len = s->at;
    s->at = 0;
    s->line_start = 0;
    return len;
}

size_t sse_split(sse_splitter *s, str bytes)
{
    while (s->at < bytes.len) {
        char c = bytes.ptr[s->at++];
        bool ends_crlf = s->after_cr && c == '\n';
        s->after_cr = c == '\r';
        if (c != '\n' && c != '\r') {
            continue;
        }
        bool is_blank = s->at - 1 == s->line_start && (!ends_crlf || s->at == 1);
        if (is_blank || (s->line_start == 0 && bytes.ptr[0] == ':')) {
            bool lf_is_here = s->after_cr && s->at < bytes.len && bytes.ptr[s->at] == '\n';
            s->at += lf_is_here;
            s->after_cr &= !lf_is_here;
            return cut(s);
        }
        s->line_start = s->at;
    }
    return 0;
}

typedef struct {
    str all;
    str head; /* "data:" and a space, or empty if it is another field */
    str value;
    str end;
} line;

static line next_line(str event, size_t *at)
{
    size_t start = *at;
    size_t end = start;
    while (end < event.len && event.ptr[end] != '\n' && event.ptr[end] != '\r') {
        end++;
    }
    str rest = str_slice(event, end, event.len);
    *at = end + (str_starts_with(rest, STR("\r\n")) ? 2 : min_size(rest.len, 1));
    str text = str_slice(event, start, end);
    size_t head_len = str_starts_with(text, STR("data:")) ? 5 + str_starts_with(text, STR("data: ")) : 0;
    return (line){str_slice(event, start, *at), str_slice(text, 0, head_len), str_slice(text, head_len, text.len),
                  str_slice(event, end, *at)};
}

scrim_status sse_read_data(buf *out, str event, scrim_error *err)
{
    str separator = STR("");
    for (size_t at = 0; at < event.len;) {
        line l = next_line(event, &at);
        if (l.head.len > 0) {
            TRY(buf_append(out, separator, err));
            TRY(buf_append(out, l.value, err));
            separator = STR("\n");
        }
    }
    return SCRIM_OK;
}

/* Restoring adds and removes no line break, since none can stand in a JSON string. */
scrim_status sse_rewrite(buf *out, str event, str data, scrim_error *err)
{
    for (size_t at = 0, data_at = 0; at < event.len;) {
        line l = next_line(event, &at);
        if (l.head.len == 0) {
            TRY(buf_append(out, l.all, err));
            continue;
        }
        line fresh = next_line(data, &data_at);
        TRY(buf_append(out, l.head, err));
        TRY(buf_append(out, str_slice(fresh.all, 0, fresh.all.len - fresh.end.len), err));
        TRY(buf_append(out, l.end, err));
    }
    return SCRIM_OK;
}

scrim_status sse_write(buf *out, const char *name, str data, scrim_error *err)
{
    TRY(name[0] != '\0' ? buf_printf(out, err, "event: %s\n", name) : SCRIM_OK);
    return buf_printf(out, err, "data: %.*s\n\n", (int)data.len, data.ptr);
}
