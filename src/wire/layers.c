#include "wire/layer_parts.h"

#include <sodium.h>
#include <utf8proc.h>

static int base64_variant(str raw)
{
    bool is_url_safe = memchr(raw.ptr, '-', raw.len) != NULL || memchr(raw.ptr, '_', raw.len) != NULL;
    return is_url_safe ? sodium_base64_VARIANT_URLSAFE : sodium_base64_VARIANT_ORIGINAL;
}

static scrim_status base64_decode(buf *out, str raw, scrim_error *err)
{
    bool is_url_safe = base64_variant(raw) == sodium_base64_VARIANT_URLSAFE;
    int unpadded = is_url_safe ? sodium_base64_VARIANT_URLSAFE_NO_PADDING : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
    TRY(buf_reserve(out, raw.len, err));
    int failed =
        sodium_base642bin((unsigned char *)out->ptr, raw.len, raw.ptr, raw.len, "= \r\n", &out->len, NULL, unpadded);
    return failed ? SCRIM_ERR_TEXT : SCRIM_OK;
}

static scrim_status base64_encode(buf *out, str bytes, int variant, scrim_error *err)
{
    size_t len_with_nul = sodium_base64_encoded_len(bytes.len, variant);
    TRY(buf_reserve(out, len_with_nul, err));
    (void)sodium_bin2base64(out->ptr + out->len, len_with_nul, (const unsigned char *)bytes.ptr, bytes.len, variant);
    out->len += len_with_nul - 1;
    return SCRIM_OK;
}

/* Reads the character at `*at` into `utf8`, and gives its length there. */
static size_t read_byte_character(uint8_t utf8[4], str raw, size_t *at)
{
    int32_t c;
    const uint8_t *start = (const uint8_t *)raw.ptr + *at;
    utf8proc_ssize_t len = utf8proc_iterate(start, (utf8proc_ssize_t)(raw.len - *at), &c);
    *at += len > 0 ? (size_t)len : 1;
    c = len > 0 ? c : *start;
    return (size_t)utf8proc_encode_char(c != 0 ? c : 0xFFFD, utf8);
}

static scrim_status bytes_decode(buf *out, str raw, scrim_error *err)
{
    for (size_t at = 0; at < raw.len;) {
        uint8_t utf8[4];
        size_t len = read_byte_character(utf8, raw, &at);
        TRY(buf_append(out, (str){(const char *)utf8, len}, err));
    }
    return SCRIM_OK;
}

static scrim_status decode(buf *out, layer_kind kind, str raw, scrim_error *err)
{
    switch (kind) {
    case LAYER_STRING:
        return memchr(raw.ptr, '\\', raw.len) != NULL ? escape_decode(out, raw, err) : SCRIM_OK;
    case LAYER_BASE64:
        return base64_decode(out, raw, err);
    case LAYER_BYTES:
        return bytes_decode(out, raw, err);
    default:
        return SCRIM_OK;
    }
}

size_t layer_seek(const layer_parts *l, escape_cursor *c, size_t text)
{
    if (l->storage.ptr == NULL) {
        return text;
    }
    if (l->kind == LAYER_STRING) {
        return escape_seek(c, l->raw, text);
    }
    while (c->text < text) {
        uint8_t utf8[4];
        c->text += read_byte_character(utf8, l->raw, &c->raw);
    }
    return c->raw;
}

scrim_status layer_encode(const layer_parts *l, buf *out, str text, scrim_error *err)
{
    switch (l->kind) {
    case LAYER_STRING:
        return escape_encode(out, text, err);
    case LAYER_NUMBER:
        return escape_quote(out, text, err);
    case LAYER_BASE64:
        return base64_encode(out, text, base64_variant(l->raw), err);
    default:
        return buf_append(out, text, err);
    }
}

/* Takes over the layer's storage, and frees it if `status`, that of filling it, is a failure. */
static scrim_status push(layers *ls, size_t *out, layer_parts l, scrim_status status, scrim_error *err)
{
    *out = BUF_COUNT(&ls->items, layer_parts);
    l.text = l.storage.ptr != NULL ? buf_view(&l.storage) : l.raw;
    l.root = l.depth == 0 ? *out : layer_at(ls, l.parent)->root;
    status = status == SCRIM_OK ? BUF_PUSH(&ls->items, l, err) : status;
    if (status != SCRIM_OK) {
        buf_free(&l.storage);
    }
    return status;
}

scrim_status layers_add_root(layers *ls, size_t *out, str bytes, scrim_error *err)
{
    return push(ls, out, (layer_parts){.raw = bytes.len > 0 ? bytes : STR("")}, SCRIM_OK, err);
}

scrim_status layers_add_copy(layers *ls, size_t *out, str bytes, scrim_error *err)
{
    layer_parts l = {.raw = STR("")};
    scrim_status status = buf_append(&l.storage, bytes, err);
    return push(ls, out, l, status, err);
}

scrim_status layers_add(layers *ls, size_t *out, size_t parent, layer_kind kind, str raw, scrim_error *err)
{
    layer_parts l = {.raw = raw, .parent = parent, .depth = layers_depth(ls, parent) + 1, .kind = kind};
    scrim_status status = decode(&l.storage, kind, raw, err);
    return push(ls, out, l, status, err);
}

str layers_text(const layers *ls, size_t layer)
{
    return layer_at(ls, layer)->text;
}

size_t layers_depth(const layers *ls, size_t layer)
{
    return layer_at(ls, layer)->depth;
}

void layers_free(layers *ls)
{
    for (size_t i = 0; i < BUF_COUNT(&ls->items, layer_parts); i++) {
        buf_free(&BUF_ITEMS(&ls->items, layer_parts)[i].storage);
    }
    buf_free(&ls->items);
}
