/* PII-Tracer's files in any of its layouts, checked against each other. */
#ifndef SCRIM_MODEL_CHECKPOINT_H
#define SCRIM_MODEL_CHECKPOINT_H

#include "base/file.h"
#include "base/pool.h"
#include "kernels/kernels.h"
#include "model/config.h"
#include "tokenizer/bpe.h"

/* A table of embeddings is padded to a round size, by a few hundred rows. */
enum { CHECKPOINT_SPARE_ROWS_MAX = 1024 };

typedef struct {
    qwen3_weights weights;
    checkpoint_config config; /* with the decoder's biases */
    bpe *tokenizer;

    arena memory;
    layout_part backbone, heads, tokenizer_json; /* only the GGUF layout keeps the heads apart */
    mapped_file packed_file, tokenizer_file;
    buf compiled_tokenizer;
} checkpoint;

/* `path` is a folder or a GGUF file. `c` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status checkpoint_open(checkpoint *c, const char *path, scrim_error *err);

/* The same for a backbone that runs elsewhere: the tokenizer, the biases, the heads, and of the shape only `hidden` and
 * `vocabulary`. The backbone's file may be missing; where that file holds the heads, their data is then NULL. */
MUST_USE scrim_status checkpoint_open_without_backbone(checkpoint *c, const char *path, scrim_error *err);

void checkpoint_close(checkpoint *c);

/* Appends bytes that change whenever the weights or the tokenizer do. */
MUST_USE scrim_status checkpoint_describe(const checkpoint *c, buf *out, scrim_error *err);

/* Whether any matrix is stored as Q8_0. */
bool checkpoint_is_quantised(const checkpoint *c);

/* The int8 projections for qwen3_open, from the cache or made now. They last as long as the checkpoint. */
MUST_USE scrim_status checkpoint_packed(checkpoint *c, const char **out, const kernel_set *kernels, pool *threads,
                                        scrim_error *err);

#endif
