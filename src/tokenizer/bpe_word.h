/* Merges the bytes of one word into tokens: the pair of lowest rank first, and of equals the leftmost. */
#ifndef SCRIM_TOKENIZER_BPE_WORD_H
#define SCRIM_TOKENIZER_BPE_WORD_H

#include "base/buf.h"
#include "tokenizer/bpe_tables.h"

/* Work space for one word after another. Set `tables`, and zero the rest. */
typedef struct {
    const bpe_tables *tables;
    buf symbols;
    buf queue;
} word_merger;

/* Appends the tokens of `word`, which is not empty, in time n log n. Their ranges count from `offset`, and may cut a
 * character. A byte that the vocabulary lacks is SCRIM_ERR_SCAN. */
MUST_USE scrim_status word_merger_encode(word_merger *merger, buf *tokens, str word, size_t offset, scrim_error *err);

void word_merger_free(word_merger *merger);

#endif
