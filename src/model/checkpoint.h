/* PII-Tracer's checkpoint folder: config.json, model.safetensors and tokenizer.json, checked against each other. */
#ifndef SCRIM_MODEL_CHECKPOINT_H
#define SCRIM_MODEL_CHECKPOINT_H

#include "base/file.h"
#include "base/pool.h"
#include "kernels/kernels.h"
#include "model/qwen3_weights.h"
#include "tokenizer/bpe.h"

typedef struct {
    qwen3_weights weights;
    float begin_bias, end_bias; /* for the decoder */
    bpe *tokenizer;

    arena memory;
    buf weights_path;
    mapped_file weights_file, packed_file, tokenizer_file;
    buf compiled_tokenizer;
} checkpoint;

/* `c` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status checkpoint_open(checkpoint *c, const char *folder, scrim_error *err);
void checkpoint_close(checkpoint *c);

/* The int8 projections for qwen3_open, from the cache or made now. They last as long as the checkpoint. */
MUST_USE scrim_status checkpoint_packed(checkpoint *c, const char **out, const kernel_set *kernels, pool *threads,
                                        scrim_error *err);

#endif
