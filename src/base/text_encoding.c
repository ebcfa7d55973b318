/* Other encodings than UTF-8, through iconv. It may swap a character for a likeness without a word, so each
 * conversion is checked by making it backwards. */
#include "base/text_parts.h"

#include <iconv.h>
#include <strings.h>

static bool converter_open(iconv_t *out, const char *to, const char *from)
{
    *out = iconv_open(to, from);
    return (intptr_t)*out != -1;
}

/* Converts all of `*in`, or with `in` NULL, ends a shift sequence. SCRIM_ERR_TEXT comes without a message. */
static scrim_status drain(iconv_t converter, buf *out, char **in, size_t *in_left, scrim_error *err)
{
    for (;;) {
        TRY(buf_reserve(out, TEXT_BLOCK_BYTES, err));
        char *end = out->ptr + out->len;
        size_t room = out->capacity - out->len;
        size_t result = iconv(converter, in, in_left, &end, &room);
        out->len = (size_t)(end - out->ptr);
        if (result != (size_t)-1) {
            return SCRIM_OK;
        }
        if (errno != E2BIG) {
            return SCRIM_ERR_TEXT;
        }
    }
}

/* `*in` is left at the bytes that do not convert. */
static scrim_status convert(buf *out, str *in, const char *to, const char *from, scrim_error *err)
{
    iconv_t converter;
    if (!converter_open(&converter, to, from)) {
        return error_errno(err, "cannot convert from %s to %s", from, to);
    }
    char *at = (char *)in->ptr;
    scrim_status status = drain(converter, out, &at, &in->len, err);
    in->ptr = at;
    if (status == SCRIM_OK) {
        status = drain(converter, out, NULL, NULL, err);
    }
    iconv_close(converter);
    return status;
}

static scrim_status converts_to(bool *same, str expected, str in, const char *to, const char *from, scrim_error *err)
{
    CLEANUP(buf_free) buf converted = {0};
    scrim_status status = convert(&converted, &in, to, from, err);
    *same = status == SCRIM_OK && str_equal(buf_view(&converted), expected);
    return status == SCRIM_ERR_TEXT ? SCRIM_OK : status;
}

static bool can_convert(const char *to, const char *from)
{
    iconv_t converter;
    return converter_open(&converter, to, from) && iconv_close(converter) == 0;
}

scrim_status text_set_encoding(scrim_text *text, const char *encoding, scrim_error *err)
{
    if (encoding == NULL || strcasecmp(encoding, "UTF-8") == 0 || strcasecmp(encoding, "UTF8") == 0) {
        return SCRIM_OK;
    }
    /* To iconv, "" is the locale's encoding, and suffixes such as //IGNORE allow it to drop text. */
    if (encoding[0] == '\0' || strchr(encoding, '/') != NULL || !can_convert("UTF-8", encoding) ||
        !can_convert(encoding, "UTF-8")) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "unknown --encoding '%s'; `iconv -l` lists the names", encoding);
    }
    return buf_printf(&text->encoding, err, "%s", encoding);
}

scrim_status text_decode(scrim_text *text, scrim_error *err)
{
    CLEANUP(buf_free) buf raw = text->storage;
    text->storage = (buf){.max_len = raw.max_len};
    str rest = buf_view(&raw);
    scrim_status status = convert(&text->storage, &rest, "UTF-8", text->encoding.ptr, err);
    if (status == SCRIM_ERR_TEXT) {
        return error_set(err, SCRIM_ERR_TEXT, "%s is not valid %s at byte %zu: name its encoding with --encoding",
                         text->name.ptr, text->encoding.ptr, raw.len - rest.len);
    }
    TRY(status);
    bool same;
    TRY(converts_to(&same, buf_view(&raw), buf_view(&text->storage), text->encoding.ptr, "UTF-8", err));
    text->lossy = !same;
    return SCRIM_OK;
}

scrim_status text_check_writable(const scrim_text *text, scrim_error *err)
{
    if (!text->lossy) {
        return SCRIM_OK;
    }
    const char *encoding = text->encoding.ptr;
    if (strcasecmp(encoding, "UTF-16") == 0 || strcasecmp(encoding, "UTF-32") == 0) {
        return error_set(err, SCRIM_ERR_TEXT,
                         "%s would not keep its byte order or its mark as %s: use --encoding %sBE or %sLE",
                         text->name.ptr, encoding, encoding, encoding);
    }
    return error_set(err, SCRIM_ERR_TEXT,
                     "%s would not come back byte for byte from --encoding %s: convert it first, with "
                     "`iconv -f %s -t UTF-8`",
                     text->name.ptr, encoding, encoding);
}

scrim_status text_encode(buf *out, str utf8, const char *encoding, scrim_error *err)
{
    str rest = utf8;
    bool same = false;
    scrim_status status = convert(out, &rest, encoding, "UTF-8", err);
    if (status != SCRIM_ERR_TEXT) {
        TRY(status);
        TRY(converts_to(&same, utf8, buf_view(out), "UTF-8", encoding, err));
    }
    if (!same) {
        return error_set(err, SCRIM_ERR_TEXT,
                         "a value or placeholder has no form in %s: convert the input with `iconv -f %s -t UTF-8` "
                         "and leave out --encoding",
                         encoding, encoding);
    }
    return SCRIM_OK;
}
