/* NFC that remembers where each character came from, in the way of Hugging Face's `tokenizers`: a composed character
 * stands for the first of its parts alone, and marks that change places keep the ranges of the places. */
#ifndef SCRIM_TOKENIZER_NFC_H
#define SCRIM_TOKENIZER_NFC_H

#include "base/buf.h"
#include "tokenizer/token.h"

/* Zero it first. It can be used for one text after another. */
typedef struct {
    buf chars; /* empty if the text was known to need no change */
    buf bytes;
} nfc_text;

/* `*out` is the normalised form of `text`, valid UTF-8 of under 4 GiB, and lasts while `nfc` and `text` do. */
MUST_USE scrim_status nfc_normalise(nfc_text *nfc, str *out, str text, scrim_error *err);

/* Moves ranges from the normalised form to the original. They are in order, and on character edges. */
void nfc_map_back(const nfc_text *nfc, token *tokens, size_t n_tokens);

void nfc_free(nfc_text *nfc);

#endif
