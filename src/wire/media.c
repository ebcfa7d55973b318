/* Base64 and data: URLs. Text in them is listed, and anything else is unread. */
#include "wire/listing.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

/* The first row that matches decides. A row without a noun is for text. */
static const struct {
    const char *pattern;
    const char *noun;
} media_types[] = {
    {"text/*", NULL},
    {"message/rfc822", NULL},
    {"*[/+-]json", NULL},
    {"*/*jsonl", NULL},
    {"*/*ndjson", NULL},
    {"*[/+]xml", NULL},
    {"*[/+-]yaml", NULL},
    {"*[/-]toml", NULL},
    {"*[/-]csv", NULL},
    {"*[/-]sql", NULL},
    {"*[/-]sh", NULL},
    {"*[/-]rtf", NULL},
    {"*[/-]javascript", NULL},
    {"*[/-]typescript", NULL},
    {"*[/-]python*", NULL},
    {"image/*", "an image"},
    {"audio/*", "audio"},
    {"video/*", "a video"},
    {"application/pdf", "a PDF"},
};

/* Whether the type is known. If so, `*noun` is that of its row. */
static bool look_up_type(const char **noun, str type)
{
    char bare[sizeof(node_word)] = {0};
    for (size_t i = 0; i < min_size(type.len, sizeof bare - 1) && type.ptr[i] != ';' && type.ptr[i] != ' '; i++) {
        bare[i] = (char)tolower((unsigned char)type.ptr[i]);
    }
    for (size_t i = 0; i < COUNT(media_types); i++) {
        if (fnmatch(media_types[i].pattern, bare, 0) == 0) {
            *noun = media_types[i].noun;
            return true;
        }
    }
    return false;
}

static bool is_base64(str payload)
{
    bool only_its_characters = true;
    for (size_t i = 0; i < payload.len; i++) {
        char c = payload.ptr[i];
        /* No branches, so that it vectorises. */
        only_its_characters &= ((unsigned char)((c | ' ') - 'a') < 26) | ((unsigned char)(c - '/') < 11) | (c == '+') |
                               (c == '-') | (c == '_') | (c == '=') | (c == '\n') | (c == '\r');
    }
    return only_its_characters;
}

/* UTF-16 and binary formats hold NULs; a file of no known type must also be free of other control characters. */
static bool is_readable(str bytes, bool is_declared_text)
{
    for (size_t i = 0; i < bytes.len; i++) {
        unsigned char c = (unsigned char)bytes.ptr[i];
        if (c == '\0' || (!is_declared_text && c < '\t')) {
            return false;
        }
    }
    return is_declared_text || !str_starts_with(bytes, STR("%PDF-"));
}

static scrim_status add_part(listing *l, scope s, size_t parent, layer_kind kind, str part, scrim_error *err)
{
    size_t layer;
    TRY(layers_add(&l->layers, &layer, parent, kind, part, err));
    return listing_add_layer(l, s, layer, err);
}

/* `payload` is in the text of `layer`. One that is not base64 after all is a text as it stands. */
static scrim_status add_payload(listing *l, scope s, size_t layer, str payload, str type, scrim_error *err)
{
    const char *noun = NULL;
    bool is_known = look_up_type(&noun, type);
    if (noun != NULL && is_base64(payload)) {
        return listing_add_unread(l, s, payload, noun, err);
    }
    size_t decoded;
    scrim_status status = layers_add(&l->layers, &decoded, layer, LAYER_BASE64, payload, err);
    if (status == SCRIM_ERR_TEXT) {
        return add_part(l, s, layer, LAYER_PLAIN, payload, err);
    }
    TRY(status);
    str bytes = layers_text(&l->layers, decoded);
    if (noun != NULL || !is_readable(bytes, is_known)) {
        return listing_add_unread(l, s, payload, noun != NULL ? noun : "a file", err);
    }
    return add_part(l, s, decoded, LAYER_BYTES, bytes, err);
}

/* The length of "data:TYPE;base64,", or 0. */
static size_t data_head_len(str url)
{
    static const char mark[] = ";base64,";
    const size_t mark_len = sizeof mark - 1;
    const char *comma = url.len > 5 && strncasecmp(url.ptr, "data:", 5) == 0 ? memchr(url.ptr, ',', url.len) : NULL;
    size_t len = comma != NULL ? (size_t)(comma + 1 - url.ptr) : 0;
    return len >= 5 + mark_len && strncasecmp(url.ptr + len - mark_len, mark, mark_len) == 0 ? len : 0;
}

static scrim_status add_data_url(listing *l, scope s, size_t layer, size_t head_len, scrim_error *err)
{
    str url = layers_text(&l->layers, layer);
    str type = str_slice(url, strlen("data:"), head_len - strlen(";base64,"));
    /* Parameters can name the file. */
    const char *parameters = memchr(type.ptr, ';', type.len);
    if (parameters != NULL) {
        TRY(add_part(l, s, layer, LAYER_PLAIN, str_slice(type, (size_t)(parameters + 1 - type.ptr), type.len), err));
    }
    return add_payload(l, s, layer, str_slice(url, head_len, url.len), type, err);
}

/* Gemini's ids for uploaded files are URLs. */
static bool names_upload(str url)
{
    node_word copy = {0};
    memcpy(copy.text, url.ptr, url.len < sizeof copy.text ? url.len : 0);
    const char *id = strrchr(copy.text, '/');
    return fnmatch("https://generativelanguage.googleapis.com/*/files/*", copy.text, FNM_PATHNAME) == 0 && id != NULL &&
           is_base64(str_from(id));
}

scrim_status listing_add_base64(listing *l, scope s, const node *string, const char *media_type, scrim_error *err)
{
    size_t layer;
    TRY(layers_add(&l->layers, &layer, s.layer, LAYER_STRING, node_inside(string), err));
    str text = layers_text(&l->layers, layer);
    size_t head_len = data_head_len(text);
    if (head_len > 0) {
        return add_data_url(l, s, layer, head_len, err);
    }
    if (media_type != NULL && text.len > 0) {
        return add_payload(l, s, layer, text, str_from(media_type), err);
    }
    return names_upload(text) ? listing_add_unread(l, s, text, "a file", err) : listing_add_layer(l, s, layer, err);
}

scrim_status listing_add_url(listing *l, scope s, const node *string, scrim_error *err)
{
    return listing_add_base64(l, s, string, NULL, err);
}
