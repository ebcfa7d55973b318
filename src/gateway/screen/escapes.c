#include "gateway/screen/escapes.h"

#include "base/utf8.h"
#include "json/escape.h"

#include <ctype.h>

/* Where one ends. Up to the next, both texts are the same. */
typedef struct {
    size_t in_view, in_original;
    bool is_break;
} escape;

void unescaped_free(unescaped *u)
{
    buf_free(&u->copy);
    buf_free(&u->escapes);
}

/* The length of the escape at `at`, or 0 if it is none of JSON's. */
static size_t read_escape(int32_t *character, str text, size_t at)
{
    size_t end = at;
    if (escape_len(str_slice(text, at, text.len)) > 0) {
        *character = escape_readable(escape_next(text, &end));
    }
    return end - at;
}

typedef struct {
    size_t start, end; /* of what lies between its quotes; it may also end with its line, since tools cut output */
    size_t n_escapes;
    bool has_lines;
    bool is_json;
} quoted;

static quoted read_string(str text, size_t start)
{
    quoted q = {.start = start, .end = start, .is_json = true};
    while (q.end < text.len && text.ptr[q.end] != '"' && text.ptr[q.end] != '\n') {
        int32_t character = 0;
        size_t len = text.ptr[q.end] == '\\' ? read_escape(&character, text, q.end) : 1;
        q.is_json &= len > 0;
        q.n_escapes += len > 1;
        q.has_lines |= character == '\n';
        q.end += max_size(len, 1);
    }
    return q;
}

static scrim_status copy_up_to(unescaped *u, size_t at, scrim_error *err)
{
    size_t n = BUF_COUNT(&u->escapes, escape);
    size_t copied = n > 0 ? BUF_ITEMS(&u->escapes, escape)[n - 1].in_original : 0;
    return buf_append(&u->copy, str_slice(u->original, copied, at), err);
}

/* Puts `character` for the `len` bytes at `at`. */
static scrim_status replace(unescaped *u, size_t at, size_t len, int32_t character, scrim_error *err)
{
    uint8_t bytes[4];
    TRY(copy_up_to(u, at, err));
    TRY(buf_append(&u->copy, (str){(const char *)bytes, (size_t)utf8proc_encode_char(character, bytes)}, err));
    escape end = {u->copy.len, at + len, .is_break = len == 2 && character < ' '};
    return BUF_PUSH(&u->escapes, end, err);
}

static scrim_status unescape_string(unescaped *u, quoted q, scrim_error *err)
{
    str text = u->original;
    TRY(q.has_lines ? replace(u, q.start - 1, 1, '\n', err) : SCRIM_OK);
    for (size_t at = q.start; at < q.end;) {
        int32_t character = 0;
        size_t len = text.ptr[at] == '\\' ? read_escape(&character, text, at) : 1;
        TRY(len > 1 ? replace(u, at, len, character, err) : SCRIM_OK);
        at += len;
    }
    return q.has_lines && q.end < text.len ? replace(u, q.end, 1, '\n', err) : SCRIM_OK;
}

scrim_status unescape(unescaped *out, str original, scrim_error *err)
{
    out->text = out->original = original;
    if (memchr(original.ptr, '\\', original.len) == NULL) {
        return SCRIM_OK;
    }
    for (size_t at = 0; at < original.len; at++) {
        /* In the middle of a word, a quote opens no string. */
        if (original.ptr[at] == '"' && (at == 0 || !isalnum((unsigned char)original.ptr[at - 1]))) {
            quoted q = read_string(original, at + 1);
            TRY(q.is_json && q.n_escapes > 0 ? unescape_string(out, q, err) : SCRIM_OK);
            at = q.end;
        }
    }
    if (unescaped_differs(out)) {
        TRY(copy_up_to(out, original.len, err));
        out->text = buf_view(&out->copy);
    }
    return SCRIM_OK;
}

/* The last escape that ends at or before `at`, or the text's start. */
static escape escape_before(const unescaped *u, size_t at, bool in_view)
{
    const escape *escapes = BUF_ITEMS(&u->escapes, escape);
    size_t low = 0;
    for (size_t high = BUF_COUNT(&u->escapes, escape); low < high;) {
        size_t middle = (low + high) / 2;
        if ((in_view ? escapes[middle].in_view : escapes[middle].in_original) <= at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? escapes[low - 1] : (escape){0};
}

static size_t in_original(const unescaped *u, size_t at)
{
    escape last = escape_before(u, at, true);
    return last.in_original + (at - last.in_view);
}

scrim_status unescaped_map_back(const unescaped *u, buf *findings, const buf *found, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(found, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(found, scrim_finding)[i];
        f.start = in_original(u, f.start);
        f.end = in_original(u, f.end);
        TRY(BUF_PUSH(findings, f, err));
    }
    return SCRIM_OK;
}

bool unescaped_has_break_at(const unescaped *u, size_t at)
{
    if (u->original.ptr[at] != '\\') {
        return false;
    }
    escape e = escape_before(u, at + 2, false);
    return e.in_original == at + 2 && e.is_break;
}

scrim_status unescape_value(buf *out, str value, scrim_error *err)
{
    quoted q = read_string(value, 0);
    if (q.end < value.len || !q.is_json || q.n_escapes == 0 || q.has_lines) {
        return SCRIM_OK;
    }
    CLEANUP(unescaped_free) unescaped u = {.original = value};
    TRY(unescape_string(&u, q, err));
    TRY(copy_up_to(&u, value.len, err));
    return buf_append(out, buf_view(&u.copy), err);
}
