/* A model's weights in the form that the kernels read. */
#ifndef SCRIM_MODEL_CUDA_WEIGHTS_H
#define SCRIM_MODEL_CUDA_WEIGHTS_H

#include "model/cuda/pass.h"
#include "model/qwen3_weights.h"

typedef struct {
    gpu_shape shape;
    size_t n_layers;
    gpu_layer *layers;
    tensor embeddings; /* in the host's memory: a pass reads only its own rows, across the bus */
    float *heads;      /* as gpu_heads() takes them */
    float2 *rope;
    gpu_memory memory;
} gpu_weights;

/* Refuses a shape that no kernel takes, with SCRIM_ERR_MODEL. */
MUST_USE scrim_status gpu_shape_from(gpu_shape *out, const qwen3_weights *from, scrim_error *err);

/* `out` is zeroed but for its shape. Free it after a failure too. */
MUST_USE scrim_status gpu_weights_upload(gpu_weights *out, const gpu_device *device, const qwen3_weights *from,
                                         scrim_error *err);
void gpu_weights_free(gpu_weights *weights);

#endif
