/* The built-in model's tokenizer: NFKC, a split at white space, then the likeliest pieces of each word. */
#ifndef SCRIM_TOKENIZER_UNIGRAM_H
#define SCRIM_TOKENIZER_UNIGRAM_H

#include "base/buf.h"
#include "tokenizer/token.h"

/* The tensors `trie` (U32) and `scores` (F32) of models/vocabulary.safetensors, borrowed and trusted. */
typedef struct {
    const uint32_t *trie;
    size_t n_trie_words;
    const float *scores;
    size_t n_pieces;
} unigram;

/* Appends the tokens of `text`, valid UTF-8 of under 4 GiB, to `tokens`. Thread-safe. */
MUST_USE scrim_status unigram_encode(const unigram *vocabulary, buf *tokens, str text, scrim_error *err);

#endif
