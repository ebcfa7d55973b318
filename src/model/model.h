/* The model that the options name: its tokenizer, its encoder and the settings for reading with it. */
#ifndef SCRIM_MODEL_MODEL_H
#define SCRIM_MODEL_MODEL_H

#include "base/buf.h"
#include "base/pool.h"
#include "model/encoder.h"

typedef struct {
    encoder *encoder;
    size_t vocabulary;
    size_t max_window_tokens;
    size_t window_tokens; /* with overlap_tokens, the options' or the model's own */
    size_t overlap_tokens;
    float begin_bias, end_bias;
    float least_score; /* of its spans; 0 for the default */
    struct model_files *files;
} model;

/* `m` starts zeroed, and is closed also after a failure. Borrows `threads`. */
MUST_USE scrim_status model_open(model *m, const scrim_options *options, pool *threads, scrim_error *err);
void model_close(model *m);

/* Whether model_open would take the built-in model, which loads at once. */
bool model_is_builtin(const scrim_options *options);

/* Appends bytes that differ between any two models, or ways of reading with one, that could find different spans. */
MUST_USE scrim_status model_describe(const model *m, buf *out, scrim_error *err);

/* About as much text as fills the encoder's best batch; 0 without an encoder. */
size_t model_batch_bytes(const model *m);

/* Appends the tokens of `text`, valid UTF-8 of under 4 GiB, to `tokens`. */
MUST_USE scrim_status model_tokenize(const model *m, buf *tokens, str text, scrim_error *err);

#endif
