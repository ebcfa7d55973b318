/* What every model and device looks like from above: tokens in, logits out.
 * Windows, decoding and scoring are written once, over this. Use an encoder from one thread at a time. */
#ifndef SCRIM_MODEL_ENCODER_H
#define SCRIM_MODEL_ENCODER_H

#include "base/error.h"
#include "tokenizer/token.h"

enum { ENCODER_MAX_WINDOW_TOKENS = 4096 };

/* Sequences packed without padding: number i is tokens [starts[i], starts[i + 1]). None is empty or longer than the
 * model's window, starts[0] is 0, and every id is in the vocabulary. Attention stays within a sequence. */
typedef struct {
    const token *tokens;
    const size_t *starts;
    size_t n_sequences;
} batch;

static inline size_t batch_tokens(const batch *b)
{
    return b->starts[b->n_sequences];
}

typedef struct encoder encoder;

/* The first member of each implementation. */
struct encoder {
    /* Fills a row of `logits` for each token and a sensitivity logit for each sequence, or fails. */
    scrim_status (*run)(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                        scrim_error *err);
    void (*close)(encoder *self);
    const char *kernels;      /* static */
    size_t best_batch_tokens; /* a larger batch works too, but is no faster and takes more memory */
};

#endif
