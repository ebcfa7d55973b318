/* The bidirectional Qwen3 encoder on the CPU. It needs no library but libc. */
#ifndef SCRIM_MODEL_QWEN3_H
#define SCRIM_MODEL_QWEN3_H

#include "base/pool.h"
#include "kernels/kernels.h"
#include "model/encoder.h"
#include "model/qwen3_weights.h"

/* Changes whenever the packed form does, so that a cached one is not misread. */
enum { QWEN3_PACKED_VERSION = 1 };

/* The size of one layer's projections in int8: a multiple of 64. */
size_t qwen3_packed_layer_bytes(const qwen3_shape *shape);

/* Quantises one layer's projections for `kernels` into `out`, which is zeroed and on a cache line's edge. */
MUST_USE scrim_status qwen3_pack_layer(char *out, const qwen3_weights *weights, size_t layer, const kernel_set *kernels,
                                       pool *threads, scrim_error *err);

/* Runs in int8 on `packed`, which holds every layer in turn, or in f32 if that is NULL. Borrows its arguments. */
MUST_USE scrim_status qwen3_open(encoder **out, const qwen3_weights *weights, const char *packed,
                                 const kernel_set *kernels, pool *threads, scrim_error *err);

#endif
