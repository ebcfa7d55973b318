/* The built-in model's encoder: a small BERT over product-quantised word vectors. */
#ifndef SCRIM_MODEL_TAGGER_H
#define SCRIM_MODEL_TAGGER_H

#include "model/tagger_weights.h"

/* Borrows its arguments. */
MUST_USE scrim_status tagger_open(encoder **out, const tagger_weights *weights, const kernel_set *kernels,
                                  pool *threads, scrim_error *err);

#endif
