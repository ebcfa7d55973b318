#include "detect/hashed_set.h"

#include "base/utf8.h"
#include "detect/edges.h"

#include <sodium.h>

void hashed_set_free(hashed_set *set)
{
    map_free(&set->index_of);
    buf_free(&set->findings);
    buf_free(&set->lengths);
    sodium_memzero(&set->key, sizeof set->key);
}

/* SipHash, since a search hashes several runs of bytes for each word. */
value_hash hashed_set_hash(const hashed_set *set, str value)
{
    _Static_assert(sizeof(value_hash) == crypto_shorthash_siphashx24_BYTES, "it holds a hash");
    value_hash hash;
    (void)crypto_shorthash_siphashx24(hash.bytes, (const unsigned char *)value.ptr, value.len, set->key.bytes);
    return hash;
}

bool hashed_set_find(const hashed_set *set, size_t *index, value_hash hash)
{
    return map_get(&set->index_of, index, (str){(const char *)hash.bytes, sizeof hash.bytes});
}

static scrim_status add_length(buf *list, size_t len, scrim_error *err)
{
    size_t count = BUF_COUNT(list, size_t);
    size_t at = 0;
    while (at < count && BUF_ITEMS(list, size_t)[at] < len) {
        at++;
    }
    if (at == count || BUF_ITEMS(list, size_t)[at] != len) {
        TRY(BUF_PUSH(list, len, err));
        size_t *lengths = BUF_ITEMS(list, size_t);
        memmove(lengths + at + 1, lengths + at, (count - at) * sizeof *lengths);
        lengths[at] = len;
    }
    return SCRIM_OK;
}

scrim_status hashed_set_add(hashed_set *set, value_hash hash, const scrim_finding *as, scrim_error *err)
{
    if (as->end == 0 || hashed_set_find(set, NULL, hash)) {
        return SCRIM_OK;
    }
    TRY(add_length(&set->lengths, as->end, err));
    TRY(buf_reserve(&set->findings, sizeof *as, err));
    TRY(map_put(&set->index_of, (str){(const char *)hash.bytes, sizeof hash.bytes},
                BUF_COUNT(&set->findings, scrim_finding), err));
    return BUF_PUSH(&set->findings, *as, err);
}

size_t hashed_set_longest(const hashed_set *set)
{
    return set->lengths.len > 0 ? BUF_ITEMS(&set->lengths, size_t)[BUF_COUNT(&set->lengths, size_t) - 1] : 0;
}

static bool is_edge(str text, size_t at)
{
    return (at == text.len || !utf8_is_continuation(text.ptr[at])) && is_word_edge(text, at);
}

static scrim_status search_at(const hashed_set *set, buf *findings, str text, size_t at, size_t line_end,
                              scrim_error *err)
{
    const size_t *lengths = BUF_ITEMS(&set->lengths, size_t);
    for (size_t i = 0; i < BUF_COUNT(&set->lengths, size_t) && lengths[i] <= line_end - at; i++) {
        size_t index;
        if (is_edge(text, at + lengths[i]) &&
            hashed_set_find(set, &index, hashed_set_hash(set, (str){text.ptr + at, lengths[i]}))) {
            scrim_finding f = BUF_ITEMS(&set->findings, scrim_finding)[index];
            f.start = at;
            f.end = at + lengths[i];
            TRY(BUF_PUSH(findings, f, err));
        }
    }
    return SCRIM_OK;
}

scrim_status hashed_set_search(const hashed_set *set, buf *findings, str text, size_t start, size_t end,
                               scrim_error *err)
{
    size_t reach = min_size(end + hashed_set_longest(set), text.len);
    for (size_t at = start, line_end = start; at < end && set->lengths.len > 0; at++) {
        if (line_end <= at) {
            const char *line_break = memchr(text.ptr + at, '\n', reach - at);
            line_end = line_break != NULL ? (size_t)(line_break - text.ptr) : reach;
        }
        bool starts_word = (unsigned char)text.ptr[at] > ' ' && is_edge(text, at);
        TRY(starts_word ? search_at(set, findings, text, at, line_end, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}
