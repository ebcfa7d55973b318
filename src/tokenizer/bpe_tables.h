/* The compiled form of a BPE tokenizer: a header, then each array of `bpe_tables` in turn, in the machine's byte
 * order. Look-ups are binary searches, so no vocabulary can be written to make them slow. */
#ifndef SCRIM_TOKENIZER_BPE_TABLES_H
#define SCRIM_TOKENIZER_BPE_TABLES_H

#include "base/error.h"
#include "base/str.h"

enum { BPE_MAX_IDS = 1 << 22, BPE_NO_ID = BPE_MAX_IDS };

/* Text is split in two stages before pairs are merged. */
typedef enum { SPLIT_NONE, SPLIT_DIGITS, SPLIT_GPT2, SPLIT_QWEN, SPLIT_KINDS } split_kind;

typedef struct {
    uint8_t checksum[8]; /* of all that follows */
    uint32_t version;
    uint32_t uses_nfc;
    uint32_t outer_split;
    uint32_t inner_split;
    uint32_t id_limit;
    uint32_t n_merges;
    uint32_t n_added;
    uint32_t n_whole_words; /* 0 unless the file says ignore_merges */
    uint32_t n_spelling_bytes;
    uint32_t byte_ids[256]; /* BPE_NO_ID for a byte that the vocabulary lacks */
} bpe_header;

typedef struct {
    uint32_t right;
    uint32_t rank;
    uint32_t id;
} bpe_merge;

/* A token that is found by its spelling. */
typedef struct {
    uint32_t offset;
    uint32_t len;
    uint32_t id;
} bpe_literal;

/* Sorted by spelling. */
typedef struct {
    const bpe_literal *items;
    size_t count;
} bpe_literals;

typedef struct {
    const bpe_header *header;
    const uint32_t *first_merge; /* for each left id, and one more */
    const bpe_merge *merges;     /* sorted by left id, then right */
    bpe_literals added;
    bpe_literals whole_words;
    const char *spellings;
} bpe_tables;

/* Sets the checksum of a compiled form that is otherwise complete. */
void bpe_tables_seal(char *compiled, size_t len);

/* Points into `compiled`, having checked every offset and id in it. */
MUST_USE scrim_status bpe_tables_view(bpe_tables *out, str compiled, scrim_error *err);

/* NULL if the pair does not merge. */
const bpe_merge *bpe_tables_merge(const bpe_tables *tables, uint32_t left, uint32_t right);

/* The longest of `literals` that `text` starts with, or NULL. */
const bpe_literal *bpe_tables_prefix(const bpe_tables *tables, bpe_literals literals, str text);

#endif
