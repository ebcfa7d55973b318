/* Where each projection of a layer lies in the packed form. */
#ifndef SCRIM_MODEL_QWEN3_PACK_H
#define SCRIM_MODEL_QWEN3_PACK_H

#include "model/linear.h"
#include "model/qwen3_weights.h"

enum { QWEN3_Q, QWEN3_K, QWEN3_V, QWEN3_OUT, QWEN3_GATE, QWEN3_UP, QWEN3_DOWN, QWEN3_PROJECTIONS };

static inline size_t qwen3_widest(const qwen3_shape *shape)
{
    return max_size(max_size(shape->hidden, shape->ffn), shape->n_heads * shape->head_dim);
}

/* In int8 from `packed`, the layer's own part, or in f32 if that is NULL. */
void qwen3_projections(projection out[QWEN3_PROJECTIONS], const qwen3_weights *weights, size_t layer,
                       const char *packed);

#endif
