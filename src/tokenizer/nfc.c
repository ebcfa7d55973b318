#include "tokenizer/nfc.h"

#include "base/utf8.h"

#include <stdlib.h>

enum {
    FIRST_MARK = 0x300, /* Text below it is in NFC, and nothing below it composes with what went before. */
    FIRST_MARK_LEAD_BYTE = 0xCC,
    MAX_EXPANSION = 4,
    NOT_A_FINAL_JAMO = 0x11A7, /* Some versions of utf8proc take it for one, and lose it. */
};

typedef struct {
    int32_t c;
    uint32_t position; /* among the decomposed characters; once encoded, among the normalised bytes */
    uint32_t start;
    uint32_t end;
    uint8_t combining_class;
    uint8_t n_sources; /* original characters that it uses up: each is counted on the first of its parts */
} nfc_char;

static bool may_change(str text)
{
    uint8_t highest = 0;
    for (size_t i = 0; i < text.len; i++) {
        highest = (uint8_t)text.ptr[i] > highest ? (uint8_t)text.ptr[i] : highest;
    }
    return highest >= FIRST_MARK_LEAD_BYTE;
}

static scrim_status decompose(buf *chars, str text, scrim_error *err)
{
    for (size_t at = 0; at < text.len;) {
        int32_t parts[MAX_EXPANSION];
        utf8proc_ssize_t n_parts =
            utf8proc_decompose_char(utf8_next(text, &at), parts, COUNT(parts), UTF8PROC_DECOMPOSE, NULL);
        if (n_parts < 1 || n_parts > MAX_EXPANSION) {
            return error_set(err, SCRIM_ERR_SCAN, "the text cannot be normalised");
        }
        for (utf8proc_ssize_t i = 0; i < n_parts; i++) {
            nfc_char next = {
                .c = parts[i],
                .position = (uint32_t)BUF_COUNT(chars, nfc_char),
                .combining_class = (uint8_t)utf8proc_get_property(parts[i])->combining_class,
                .n_sources = i == 0,
            };
            TRY(BUF_PUSH(chars, next, err));
        }
    }
    return SCRIM_OK;
}

static int compare_marks(const void *left, const void *right)
{
    const nfc_char *a = left;
    const nfc_char *b = right;
    if (a->combining_class != b->combining_class) {
        return a->combining_class - b->combining_class;
    }
    return (a->position > b->position) - (a->position < b->position);
}

/* utf8proc's own ordering is quadratic in a run of marks. */
static void order_marks(nfc_char *chars, size_t n_chars)
{
    for (size_t start = 0, end = 0; end <= n_chars; end++) {
        if (end < n_chars && chars[end].combining_class != 0) {
            continue;
        }
        if (end - start > 1) {
            qsort(chars + start, end - start, sizeof *chars, compare_marks);
        }
        start = end + 1;
    }
}

static bool absorb(nfc_char *starter, nfc_char next)
{
    int32_t both[] = {starter->c, next.c};
    if (next.c < FIRST_MARK || next.c == NOT_A_FINAL_JAMO ||
        utf8proc_normalize_utf32(both, COUNT(both), UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1) {
        return false;
    }
    starter->c = both[0];
    starter->n_sources += next.n_sources;
    return true;
}

/* Gives the number of characters that are left. */
static size_t compose(nfc_char *chars, size_t n_chars)
{
    nfc_char *starter = NULL;
    size_t n_kept = 0;
    for (size_t i = 0; i < n_chars; i++) {
        nfc_char next = chars[i];
        bool reaches = starter != NULL &&
                       (starter == &chars[n_kept - 1] || chars[n_kept - 1].combining_class < next.combining_class);
        if (reaches && absorb(starter, next)) {
            continue;
        }
        starter = next.combining_class == 0 ? &chars[n_kept] : starter;
        chars[n_kept++] = next;
    }
    return n_kept;
}

/* A character takes the range of the first original that it uses up, or else of the last that was used. */
static void align(nfc_char *chars, size_t n_chars, str text)
{
    size_t start = 0;
    size_t end = 0;
    for (size_t i = 0; i < n_chars; i++) {
        chars[i].start = (uint32_t)start;
        chars[i].end = (uint32_t)end;
        for (size_t used = 0; used < chars[i].n_sources; used++) {
            start = end;
            (void)utf8_next(text, &end);
            if (used == 0) {
                chars[i].start = (uint32_t)start;
                chars[i].end = (uint32_t)end;
            }
        }
    }
}

static scrim_status encode(buf *bytes, nfc_char *chars, size_t n_chars, scrim_error *err)
{
    for (size_t i = 0; i < n_chars; i++) {
        char encoded[4];
        chars[i].position = (uint32_t)bytes->len;
        TRY(buf_append(bytes, (str){encoded, (size_t)utf8proc_encode_char(chars[i].c, (uint8_t *)encoded)}, err));
    }
    return SCRIM_OK;
}

scrim_status nfc_normalise(nfc_text *nfc, str *out, str text, scrim_error *err)
{
    nfc->chars.len = 0;
    nfc->bytes.len = 0;
    nfc->bytes.max_len = UINT32_MAX;
    *out = text;
    if (!may_change(text)) {
        return SCRIM_OK;
    }
    TRY(decompose(&nfc->chars, text, err));
    nfc_char *chars = BUF_ITEMS(&nfc->chars, nfc_char);
    order_marks(chars, BUF_COUNT(&nfc->chars, nfc_char));
    size_t n_chars = compose(chars, BUF_COUNT(&nfc->chars, nfc_char));
    nfc->chars.len = n_chars * sizeof *chars;
    align(chars, n_chars, text);
    TRY(encode(&nfc->bytes, chars, n_chars, err));
    *out = buf_view(&nfc->bytes);
    return SCRIM_OK;
}

void nfc_map_back(const nfc_text *nfc, token *tokens, size_t n_tokens)
{
    const nfc_char *chars = BUF_ITEMS(&nfc->chars, nfc_char);
    size_t n_chars = BUF_COUNT(&nfc->chars, nfc_char);
    for (size_t i = 0, at = 0; i < n_tokens && n_chars > 0; i++) {
        while (chars[at].position < tokens[i].start) {
            at++;
        }
        tokens[i].start = chars[at].start;
        while (at + 1 < n_chars && chars[at + 1].position < tokens[i].end) {
            at++;
        }
        tokens[i].end = chars[at].end;
    }
}

void nfc_free(nfc_text *nfc)
{
    buf_free(&nfc->chars);
    buf_free(&nfc->bytes);
}
