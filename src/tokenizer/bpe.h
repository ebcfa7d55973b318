/* Byte-level BPE as Hugging Face's `tokenizers` runs it, with offsets into the original text and no truncation. */
#ifndef SCRIM_TOKENIZER_BPE_H
#define SCRIM_TOKENIZER_BPE_H

#include "base/buf.h"
#include "tokenizer/token.h"

/* Changes whenever the compiled form does, so that a cached one is not misread. */
enum { BPE_COMPILED_VERSION = 1 };

/* Use from one thread at a time. */
typedef struct bpe bpe;

/* Turns a tokenizer.json, which may be hostile, into flat tables in the empty `compiled`. `name` stands for the file
 * in messages. Parsing is slow, so the tables are worth caching. */
MUST_USE scrim_status bpe_compile(buf *compiled, str json, const char *name, scrim_error *err);

/* Borrows `compiled`, which is 8-byte aligned and must outlive the tokenizer. */
MUST_USE scrim_status bpe_open(bpe **out, str compiled, scrim_error *err);
void bpe_close(bpe *tokenizer);

/* One more than the highest id that it can give. */
size_t bpe_id_limit(const bpe *tokenizer);

/* Appends the tokens of `text`, valid UTF-8 of under 4 GiB, to `tokens`.
 * A range includes its token's leading space. Together they cover the text, except for characters that NFC composes
 * into the one before, such as a decomposed accent. A byte that the vocabulary lacks is SCRIM_ERR_SCAN. */
MUST_USE scrim_status bpe_encode(bpe *tokenizer, buf *tokens, str text, scrim_error *err);

#endif
