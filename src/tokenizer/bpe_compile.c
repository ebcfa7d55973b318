/* From the vocabulary, merges and added tokens of a tokenizer.json to the tables of bpe_tables.h. */
#include "tokenizer/bpe.h"

#include "base/utf8.h"
#include "tokenizer/bpe_settings.h"

#include <stdlib.h>

enum {
    JSON_MAX_MIB = 32,
    ADDED_MAX_BYTES = 256, /* bounds the work of seeking added tokens at each byte of a text */
    ALPHABET_LIMIT = 256 + 68,
};

typedef struct {
    uint32_t left;
    bpe_merge merge;
} pair;

typedef struct {
    str spelling;
    uint32_t id;
} entry;

typedef struct {
    const char *name;
    const json_t *vocabulary;
    int byte_of[ALPHABET_LIMIT]; /* the byte that a character of the vocabulary stands for, or -1 */
    bpe_header header;
    buf first_merge;
    buf merges;
    buf literals;
    buf spellings;
} compiler;

static void compiler_free(compiler *c)
{
    buf_free(&c->first_merge);
    buf_free(&c->merges);
    buf_free(&c->literals);
    buf_free(&c->spellings);
}

static scrim_status damaged(const compiler *c, const char *fault, scrim_error *err)
{
    return error_set(err, SCRIM_ERR_MODEL, "%s is damaged (%s); download it again", c->name, fault);
}

static str string_of(const json_t *value)
{
    return json_is_string(value) ? (str){json_string_value(value), json_string_length(value)} : STR("");
}

static void sort(buf *items, size_t item_bytes, int (*compare)(const void *, const void *))
{
    if (items->len > 0) {
        qsort(items->ptr, items->len / item_bytes, item_bytes, compare);
    }
}

static bool read_id(compiler *c, uint32_t *id, const json_t *value)
{
    if (!json_is_integer(value) || json_integer_value(value) < 0 || json_integer_value(value) >= BPE_MAX_IDS) {
        return false;
    }
    *id = (uint32_t)json_integer_value(value);
    c->header.id_limit = (uint32_t)max_size(c->header.id_limit, *id + 1);
    return true;
}

static bool find_id(compiler *c, uint32_t *id, str piece)
{
    return read_id(c, id, json_object_getn(c->vocabulary, piece.ptr, piece.len));
}

/* A printable byte of Latin-1 is spelt as itself, and the others as the characters from U+0100 on. */
static void read_alphabet(compiler *c)
{
    memset(c->byte_of, -1, sizeof c->byte_of);
    int32_t next_spare = 256;
    for (int byte = 0; byte < 256; byte++) {
        bool printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        int32_t spelt = printable ? byte : next_spare++;
        c->byte_of[spelt] = byte;
        char key[4];
        size_t len = (size_t)utf8proc_encode_char(spelt, (uint8_t *)key);
        if (!find_id(c, &c->header.byte_ids[byte], (str){key, len})) {
            c->header.byte_ids[byte] = BPE_NO_ID;
        }
    }
}

/* Appends to `bytes`, which has room, what the piece stands for. Empty if no text can spell it. */
static str decode_piece(const compiler *c, buf *bytes, str piece)
{
    size_t start = bytes->len;
    for (size_t at = 0; at < piece.len;) {
        int32_t spelt = utf8_next(piece, &at);
        if (spelt >= ALPHABET_LIMIT || c->byte_of[spelt] < 0) {
            return STR("");
        }
        bytes->ptr[bytes->len++] = (char)c->byte_of[spelt];
    }
    return str_slice(buf_view(bytes), start, bytes->len);
}

static int compare_entries(const void *left, const void *right)
{
    str a = ((const entry *)left)->spelling;
    str b = ((const entry *)right)->spelling;
    int order = memcmp(a.ptr, b.ptr, min_size(a.len, b.len));
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

static scrim_status add_literals(compiler *c, uint32_t *count, buf *entries, scrim_error *err)
{
    sort(entries, sizeof(entry), compare_entries);
    *count = (uint32_t)BUF_COUNT(entries, entry);
    for (size_t i = 0; i < *count; i++) {
        entry next = BUF_ITEMS(entries, entry)[i];
        bpe_literal literal = {(uint32_t)c->spellings.len, (uint32_t)next.spelling.len, next.id};
        TRY(BUF_PUSH(&c->literals, literal, err));
        TRY(buf_append(&c->spellings, next.spelling, err));
    }
    return SCRIM_OK;
}

static scrim_status read_added_tokens(compiler *c, const json_t *added, scrim_error *err)
{
    CLEANUP(buf_free) buf entries = {0};
    for (size_t i = 0; i < json_array_size(added); i++) {
        const json_t *item = json_array_get(added, i);
        entry next = {string_of(json_object_get(item, "content")), 0};
        if (next.spelling.len == 0 || next.spelling.len > ADDED_MAX_BYTES ||
            !read_id(c, &next.id, json_object_get(item, "id"))) {
            return damaged(c, "an added token is empty, too long or without a valid id", err);
        }
        TRY(BUF_PUSH(&entries, next, err));
    }
    return add_literals(c, &c->header.n_added, &entries, err);
}

/* `whole_words_bytes` is 0, or a bound on the size of all pieces if words are to be looked up before any merge. */
static scrim_status read_vocabulary(compiler *c, json_t *vocabulary, size_t whole_words_bytes, scrim_error *err)
{
    if (json_object_size(vocabulary) == 0) {
        return damaged(c, "it has no vocabulary", err);
    }
    c->vocabulary = vocabulary;
    read_alphabet(c);
    CLEANUP(buf_free) buf entries = {0};
    CLEANUP(buf_free) buf bytes = {0};
    TRY(buf_reserve(&bytes, whole_words_bytes, err)); /* It must not move: the entries point into it. */
    for (void *at = json_object_iter(vocabulary); at != NULL; at = json_object_iter_next(vocabulary, at)) {
        entry next = {whole_words_bytes > 0 ? decode_piece(c, &bytes, str_from(json_object_iter_key(at))) : STR(""), 0};
        if (!read_id(c, &next.id, json_object_iter_value(at))) {
            return damaged(c, "an id in its vocabulary is out of range", err);
        }
        if (next.spelling.len > 0) {
            TRY(BUF_PUSH(&entries, next, err));
        }
    }
    return add_literals(c, &c->header.n_whole_words, &entries, err);
}

/* A merge is spelt ["a", "b"] or "a b". */
static bool split_merge(str *left, str *right, const json_t *merge)
{
    str both = string_of(merge);
    const char *space = memchr(both.ptr, ' ', both.len);
    if (space != NULL) {
        *left = str_slice(both, 0, (size_t)(space - both.ptr));
        *right = str_slice(both, left->len + 1, both.len);
    } else {
        *left = string_of(json_array_get(merge, 0));
        *right = string_of(json_array_get(merge, 1));
    }
    return left->len > 0 && right->len > 0 && json_array_size(merge) <= 2;
}

static scrim_status read_pair(compiler *c, pair *out, buf *joined, const json_t *merge, scrim_error *err)
{
    str left;
    str right;
    if (!split_merge(&left, &right, merge)) {
        return damaged(c, "a merge is not a pair", err);
    }
    joined->len = 0;
    TRY(buf_append(joined, left, err));
    TRY(buf_append(joined, right, err));
    if (!find_id(c, &out->left, left) || !find_id(c, &out->merge.right, right) ||
        !find_id(c, &out->merge.id, buf_view(joined))) {
        return damaged(c, "a merge is not in its vocabulary", err);
    }
    return SCRIM_OK;
}

/* Of a pair that is listed twice the later counts, and the search finds the last of equals. */
static int compare_pairs(const void *left, const void *right)
{
    const pair *a = left;
    const pair *b = right;
    if (a->left != b->left) {
        return a->left < b->left ? -1 : 1;
    }
    if (a->merge.right != b->merge.right) {
        return a->merge.right < b->merge.right ? -1 : 1;
    }
    return (a->merge.rank > b->merge.rank) - (a->merge.rank < b->merge.rank);
}

static scrim_status index_merges(compiler *c, buf *pairs, scrim_error *err)
{
    sort(pairs, sizeof(pair), compare_pairs);
    const pair *sorted = BUF_ITEMS(pairs, pair);
    c->header.n_merges = (uint32_t)BUF_COUNT(pairs, pair);
    for (uint32_t left = 0, next = 0; left <= c->header.id_limit; left++) {
        TRY(BUF_PUSH(&c->first_merge, next, err));
        for (; next < c->header.n_merges && sorted[next].left == left; next++) {
            TRY(BUF_PUSH(&c->merges, sorted[next].merge, err));
        }
    }
    return SCRIM_OK;
}

static scrim_status read_merges(compiler *c, const json_t *merges, scrim_error *err)
{
    if (!json_is_array(merges)) {
        return damaged(c, "it has no merges", err);
    }
    CLEANUP(buf_free) buf pairs = {0};
    CLEANUP(buf_free) buf joined = {0};
    for (uint32_t rank = 0; rank < json_array_size(merges); rank++) {
        pair next = {.merge.rank = rank};
        TRY(read_pair(c, &next, &joined, json_array_get(merges, rank), err));
        TRY(BUF_PUSH(&pairs, next, err));
    }
    return index_merges(c, &pairs, err);
}

static scrim_status write_tables(compiler *c, buf *compiled, scrim_error *err)
{
    c->header.n_spelling_bytes = (uint32_t)c->spellings.len;
    TRY(BUF_PUSH(compiled, c->header, err));
    const buf *arrays[] = {&c->first_merge, &c->merges, &c->literals, &c->spellings};
    for (size_t i = 0; i < COUNT(arrays); i++) {
        TRY(buf_append(compiled, buf_view(arrays[i]), err));
    }
    bpe_tables_seal(compiled->ptr, compiled->len);
    return SCRIM_OK;
}

scrim_status bpe_compile(buf *compiled, str json, const char *name, scrim_error *err)
{
    if (json.len > (size_t)JSON_MAX_MIB << 20) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is over %d MiB, too large for a tokenizer", name, JSON_MAX_MIB);
    }
    CLEANUP(compiler_free) compiler c = {.name = name, .header.version = BPE_COMPILED_VERSION};
    /* Jansson's own message would quote the file. */
    CLEANUP(json_decrefp) json_t *root = json_loadb(json.ptr, json.len, JSON_REJECT_DUPLICATES, NULL);
    if (root == NULL) {
        return damaged(&c, "it is cut short or not JSON", err);
    }
    const json_t *model = json_object_get(root, "model");
    bool whole_words = json_is_true(json_object_get(model, "ignore_merges"));
    TRY(bpe_settings_read(&c.header, root, name, err));
    TRY(read_added_tokens(&c, json_object_get(root, "added_tokens"), err));
    TRY(read_vocabulary(&c, json_object_get(model, "vocab"), whole_words ? json.len : 0, err));
    TRY(read_merges(&c, json_object_get(model, "merges"), err));
    return write_tables(&c, compiled, err);
}
