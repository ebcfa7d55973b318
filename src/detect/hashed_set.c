#include "detect/hashed_set.h"

#include "base/utf8.h"
#include "detect/edges.h"

#include <sodium.h>

enum { FINGERPRINT_BITS = 20, FINGERPRINT_BYTES = 3, BLOCK_BYTES = 4096 };

typedef struct {
    size_t bytes;
    uint64_t power; /* the multiplier to the power of `bytes` */
} length;

void hashed_set_free(hashed_set *set)
{
    map_free(&set->index_of);
    buf_free(&set->findings);
    buf_free(&set->lengths);
    buf_free(&set->filter);
    sodium_memzero(&set->key, sizeof set->key);
}

/* ---- Hashes. A run's sum is a polynomial in its bytes, so it follows from the sums up to its two ends. ---- */

static uint64_t multiplier_of(const hashed_set *set)
{
    unsigned char bytes[crypto_shorthash_BYTES];
    (void)crypto_shorthash(bytes, set->key.bytes, 0, set->key.bytes);
    uint64_t multiplier = 0;
    for (size_t i = 0; i < sizeof bytes; i++) {
        multiplier = multiplier << 8 | bytes[i];
    }
    return multiplier | 1;
}

static uint64_t sum_on(uint64_t sum, uint64_t multiplier, char byte)
{
    return (sum + (unsigned char)byte) * multiplier;
}

static uint32_t fingerprint_of(uint64_t sum)
{
    return (uint32_t)((sum ^ sum >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - FINGERPRINT_BITS));
}

static value_hash hash_with(const hashed_set *set, str value, uint32_t fingerprint)
{
    _Static_assert(sizeof(value_hash) == crypto_shorthash_siphashx24_BYTES, "it holds a hash");
    value_hash hash;
    (void)crypto_shorthash_siphashx24(hash.bytes, (const unsigned char *)value.ptr, value.len, set->key.bytes);
    for (size_t i = 0; i < FINGERPRINT_BYTES; i++) {
        hash.bytes[i] = (unsigned char)(fingerprint >> 8 * i);
    }
    return hash;
}

value_hash hashed_set_hash(const hashed_set *set, str value)
{
    uint64_t multiplier = multiplier_of(set);
    uint64_t sum = 0;
    for (size_t i = 0; i < value.len; i++) {
        sum = sum_on(sum, multiplier, value.ptr[i]);
    }
    return hash_with(set, value, fingerprint_of(sum));
}

bool hashed_set_find(const hashed_set *set, size_t *index, value_hash hash)
{
    return map_get(&set->index_of, index, (str){(const char *)hash.bytes, sizeof hash.bytes});
}

/* ---- Adding ---- */

static scrim_status add_length(hashed_set *set, size_t len, scrim_error *err)
{
    size_t count = BUF_COUNT(&set->lengths, length);
    size_t at = 0;
    while (at < count && BUF_ITEMS(&set->lengths, length)[at].bytes < len) {
        at++;
    }
    if (at < count && BUF_ITEMS(&set->lengths, length)[at].bytes == len) {
        return SCRIM_OK;
    }
    length added = {.power = 1};
    for (uint64_t multiplier = multiplier_of(set); added.bytes < len; added.bytes++) {
        added.power *= multiplier;
    }
    TRY(BUF_PUSH(&set->lengths, added, err));
    length *lengths = BUF_ITEMS(&set->lengths, length);
    memmove(lengths + at + 1, lengths + at, (count - at) * sizeof *lengths);
    lengths[at] = added;
    return SCRIM_OK;
}

static scrim_status add_fingerprint(buf *filter, value_hash hash, scrim_error *err)
{
    if (filter->len == 0) {
        TRY(buf_resize(filter, (1 << FINGERPRINT_BITS) / 8, 1, err));
        memset(filter->ptr, 0, filter->len);
    }
    size_t fingerprint = hash.bytes[0] | (size_t)hash.bytes[1] << 8 | (size_t)hash.bytes[2] << 16;
    BUF_ITEMS(filter, uint8_t)[fingerprint / 8 % filter->len] |= (uint8_t)(1U << fingerprint % 8);
    return SCRIM_OK;
}

scrim_status hashed_set_add(hashed_set *set, value_hash hash, const scrim_finding *as, scrim_error *err)
{
    if (as->end == 0 || hashed_set_find(set, NULL, hash)) {
        return SCRIM_OK;
    }
    TRY(add_fingerprint(&set->filter, hash, err));
    TRY(add_length(set, as->end, err));
    TRY(buf_reserve(&set->findings, sizeof *as, err));
    TRY(map_put(&set->index_of, (str){(const char *)hash.bytes, sizeof hash.bytes},
                BUF_COUNT(&set->findings, scrim_finding), err));
    return BUF_PUSH(&set->findings, *as, err);
}

size_t hashed_set_longest(const hashed_set *set)
{
    size_t count = BUF_COUNT(&set->lengths, length);
    return count > 0 ? BUF_ITEMS(&set->lengths, length)[count - 1].bytes : 0;
}

/* ---- Searching ---- */

static bool is_edge(str text, size_t at)
{
    return (at == text.len || !utf8_is_continuation(text.ptr[at])) && is_word_edge(text, at);
}

/* `sums[n]` is the sum up to `n` bytes past `at`. */
static scrim_status search_at(const hashed_set *set, buf *findings, str text, size_t at, size_t line_end,
                              const uint64_t *sums, scrim_error *err)
{
    const uint8_t *filter = BUF_ITEMS(&set->filter, uint8_t);
    const length *last = BUF_ITEMS(&set->lengths, length) + BUF_COUNT(&set->lengths, length);
    for (const length *len = BUF_ITEMS(&set->lengths, length); len < last && len->bytes <= line_end - at; len++) {
        uint32_t fingerprint = fingerprint_of(sums[len->bytes] - sums[0] * len->power);
        size_t index;
        if ((filter[fingerprint / 8] >> fingerprint % 8 & 1) != 0 && is_edge(text, at + len->bytes) &&
            hashed_set_find(set, &index, hash_with(set, (str){text.ptr + at, len->bytes}, fingerprint))) {
            scrim_finding f = BUF_ITEMS(&set->findings, scrim_finding)[index];
            f.start = at;
            f.end = at + len->bytes;
            TRY(BUF_PUSH(findings, f, err));
        }
    }
    return SCRIM_OK;
}

static scrim_status sum_up(buf *out, str bytes, uint64_t multiplier, scrim_error *err)
{
    TRY(buf_resize(out, bytes.len + 1, sizeof(uint64_t), err));
    uint64_t *sums = BUF_ITEMS(out, uint64_t);
    sums[0] = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        sums[i + 1] = sum_on(sums[i], multiplier, bytes.ptr[i]);
    }
    return SCRIM_OK;
}

static scrim_status search_block(const hashed_set *set, buf *findings, str text, size_t start, size_t end,
                                 scrim_error *err)
{
    size_t reach = min_size(end + hashed_set_longest(set), text.len);
    CLEANUP(buf_free) buf sums = {0};
    TRY(sum_up(&sums, str_slice(text, start, reach), multiplier_of(set), err));
    for (size_t at = start, line_end = start; at < end; at++) {
        if (line_end <= at) {
            const char *line_break = memchr(text.ptr + at, '\n', reach - at);
            line_end = line_break != NULL ? (size_t)(line_break - text.ptr) : reach;
        }
        bool starts_word = (unsigned char)text.ptr[at] > ' ' && is_value_start(text, at);
        TRY(starts_word ? search_at(set, findings, text, at, line_end, BUF_ITEMS(&sums, uint64_t) + (at - start), err)
                        : SCRIM_OK);
    }
    return SCRIM_OK;
}

scrim_status hashed_set_search(const hashed_set *set, buf *findings, str text, size_t start, size_t end,
                               scrim_error *err)
{
    size_t step = max_size(BLOCK_BYTES, hashed_set_longest(set));
    for (; start < end && set->lengths.len > 0; start += step) {
        TRY(search_block(set, findings, text, start, min_size(start + step, end), err));
    }
    return SCRIM_OK;
}
