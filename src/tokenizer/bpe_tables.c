#include "tokenizer/bpe_tables.h"

#include "base/utf8.h"
#include "tokenizer/bpe.h"

#include <sodium.h>

enum { CHECKSUM_BYTES = crypto_shorthash_BYTES };

/* It finds accidents. The checks below are what keep a forged file from being read out of bounds. */
static void checksum(uint8_t out[CHECKSUM_BYTES], str compiled)
{
    static const uint8_t key[crypto_shorthash_KEYBYTES];
    crypto_shorthash(out, (const uint8_t *)compiled.ptr + CHECKSUM_BYTES, compiled.len - CHECKSUM_BYTES, key);
}

void bpe_tables_seal(char *compiled, size_t len)
{
    checksum((uint8_t *)compiled, (str){compiled, len});
}

static bool header_is_sound(const bpe_header *header, str compiled)
{
    uint64_t n_bytes = sizeof *header + ((uint64_t)header->id_limit + 1) * sizeof(uint32_t) +
                       (uint64_t)header->n_merges * sizeof(bpe_merge) +
                       ((uint64_t)header->n_added + header->n_whole_words) * sizeof(bpe_literal) +
                       header->n_spelling_bytes;
    uint8_t sum[CHECKSUM_BYTES];
    checksum(sum, compiled);
    bool sound = memcmp(sum, header->checksum, sizeof sum) == 0 && header->version == BPE_COMPILED_VERSION &&
                 n_bytes == compiled.len && header->id_limit <= BPE_MAX_IDS && header->outer_split < SPLIT_KINDS &&
                 header->inner_split < SPLIT_KINDS;
    for (size_t i = 0; i < COUNT(header->byte_ids); i++) {
        sound &= header->byte_ids[i] < header->id_limit || header->byte_ids[i] == BPE_NO_ID;
    }
    return sound;
}

static bool merges_are_sound(const bpe_tables *tables)
{
    const bpe_header *header = tables->header;
    bool sound = tables->first_merge[header->id_limit] == header->n_merges;
    for (size_t i = 0; i < header->id_limit; i++) {
        sound &= tables->first_merge[i] <= tables->first_merge[i + 1];
    }
    for (size_t i = 0; i < header->n_merges; i++) {
        sound &= tables->merges[i].id < header->id_limit;
    }
    return sound;
}

static bool literals_are_sound(const bpe_header *header, bpe_literals literals)
{
    bool sound = true;
    for (size_t i = 0; i < literals.count; i++) {
        bpe_literal item = literals.items[i];
        sound &=
            item.id < header->id_limit && item.len > 0 && (uint64_t)item.offset + item.len <= header->n_spelling_bytes;
    }
    return sound;
}

/* An added token that cut a character would leave PCRE2 with text that is not UTF-8. */
static bool added_tokens_are_text(const bpe_tables *tables)
{
    for (size_t i = 0; i < tables->added.count; i++) {
        str spelling = {tables->spellings + tables->added.items[i].offset, tables->added.items[i].len};
        for (size_t at = 0; at < spelling.len;) {
            if (utf8_next(spelling, &at) < 0) {
                return false;
            }
        }
    }
    return true;
}

static bpe_tables lay_out(const bpe_header *header)
{
    bpe_tables tables = {.header = header, .first_merge = (const uint32_t *)(header + 1)};
    tables.merges = (const bpe_merge *)(tables.first_merge + header->id_limit + 1);
    tables.added = (bpe_literals){(const bpe_literal *)(tables.merges + header->n_merges), header->n_added};
    tables.whole_words = (bpe_literals){tables.added.items + header->n_added, header->n_whole_words};
    tables.spellings = (const char *)(tables.whole_words.items + header->n_whole_words);
    return tables;
}

scrim_status bpe_tables_view(bpe_tables *out, str compiled, scrim_error *err)
{
    if ((uintptr_t)compiled.ptr % _Alignof(bpe_header) != 0) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the compiled tokenizer is not aligned");
    }
    const bpe_header *header = (const void *)compiled.ptr;
    if (compiled.len >= sizeof *header && header_is_sound(header, compiled)) {
        *out = lay_out(header);
        if (merges_are_sound(out) && literals_are_sound(header, out->added) &&
            literals_are_sound(header, out->whole_words) && added_tokens_are_text(out)) {
            return SCRIM_OK;
        }
    }
    return error_set(err, SCRIM_ERR_MODEL, "the compiled tokenizer is damaged; empty Scrim's cache folder");
}

const bpe_merge *bpe_tables_merge(const bpe_tables *tables, uint32_t left, uint32_t right)
{
    const bpe_merge *first = tables->merges + tables->first_merge[left];
    size_t count = tables->first_merge[left + 1] - tables->first_merge[left];
    for (; count > 1; count -= count / 2) {
        first += first[count / 2].right <= right ? count / 2 : 0;
    }
    return count == 1 && first->right == right ? first : NULL;
}

/* Among literals that share their first `depth` bytes, how many end there or go on with a byte below `byte`. */
static size_t count_below(const bpe_tables *tables, bpe_literals literals, size_t depth, int byte)
{
    size_t low = 0;
    size_t high = literals.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        bpe_literal item = literals.items[middle];
        if (item.len <= depth || (uint8_t)tables->spellings[item.offset + depth] < byte) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const bpe_literal *bpe_tables_prefix(const bpe_tables *tables, bpe_literals literals, str text)
{
    const bpe_literal *longest = NULL;
    for (size_t depth = 0; depth < text.len && literals.count > 0; depth++) {
        int byte = (uint8_t)text.ptr[depth];
        literals.count = count_below(tables, literals, depth, byte + 1);
        size_t n_below = count_below(tables, literals, depth, byte);
        literals = (bpe_literals){literals.items + n_below, literals.count - n_below};
        if (literals.count > 0 && literals.items[0].len == depth + 1) {
            longest = literals.items;
        }
    }
    return longest;
}
