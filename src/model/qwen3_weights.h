/* PII-Tracer's network as plain tensors, whatever file they came from. Every shape agrees with `shape`. */
#ifndef SCRIM_MODEL_QWEN3_WEIGHTS_H
#define SCRIM_MODEL_QWEN3_WEIGHTS_H

#include "model/tensor.h"

typedef struct {
    size_t n_layers;
    size_t vocabulary;
    size_t hidden;
    size_t ffn;
    size_t n_heads;
    size_t n_kv_heads; /* divides n_heads */
    size_t head_dim;   /* even */
    double rope_theta;
    float norm_eps;
} qwen3_shape;

/* A projection has a row for each output. */
typedef struct {
    tensor attention_norm;
    tensor q, k, v;
    tensor q_norm, k_norm; /* both absent in a Llama */
    tensor out;
    tensor mlp_norm;
    tensor gate, up, down;
} qwen3_layer;

typedef struct {
    tensor labels, labels_bias;
    tensor sensitivity, sensitivity_bias;
} head_weights;

typedef struct {
    qwen3_shape shape;
    tensor embeddings;
    const qwen3_layer *layers;
    tensor final_norm;
    head_weights heads;
} qwen3_weights;

#endif
