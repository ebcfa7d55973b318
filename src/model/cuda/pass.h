/* What the host's code and the kernels share: the weights and the activations of one pass, as the GPU holds them.
 *
 * Operands of products are fp16; sums and the residual stream are fp32. A norm's weights are folded into the matrix
 * that follows it. What remains of the norm is one factor for each row, which may be applied after the product. */
#ifndef SCRIM_MODEL_CUDA_PASS_H
#define SCRIM_MODEL_CUDA_PASS_H

#include "model/cuda/device.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "model/tensor.h"

enum {
    /* `h` and `gated` are stored divided by this, and the matrices that read them multiplied by it. That moves the
     * point of overflow from 65,504 to a million: trained models reach thousands. */
    GPU_HEADROOM = 16,
    GPU_ROW_STEP = 32,              /* divides the number of rows in a pass */
    GPU_COLUMN_STEP = 64,           /* divides every width */
    GPU_GATE_RUN = 8,               /* gate_up has this many rows of gate, then as many of up, and so on */
    GPU_OUTPUTS = SCRIM_LABELS + 1, /* a row's logits, then its vote on the sensitivity logit */
};

typedef uint16_t gpu_half;

typedef struct {
    int hidden;
    int ffn;
    int n_heads;
    int n_kv_heads;
    int head_dim;
    int qkv_width;   /* all query heads, then the key heads, then the value heads */
    int mixed_width; /* all query heads */
    float norm_eps;
    bool has_head_norms;
} gpu_shape;

/* A row for each output. */
typedef struct {
    const gpu_half *data;
    int n_outputs;
    int n_inputs;
    const char *upcoming; /* the weights of the next product */
    int upcoming_bytes;
} gpu_matrix;

typedef struct {
    gpu_matrix qkv, out, gate_up, down;
    const float *head_norms; /* that of q, then that of k; all 1 in a model without them */
} gpu_layer;

typedef struct {
    uint32_t id;
    int position; /* in its sequence */
} gpu_token;

/* Queries that attend together: they begin at position `first` of the sequence in rows [start, start + len). */
typedef struct {
    int start;
    int len;
    int first;
} gpu_query_tile;

/* Kernels take this by value. Each activation has n_rows rows. */
typedef struct {
    gpu_device device;
    struct gpu_blas *blas;
    gpu_shape shape;
    const float2 *rope; /* cosine and sine: [position][head_dim / 2] */

    int n_rows;
    const gpu_token *tokens;
    const gpu_query_tile *tiles; /* n_rows of them; those after the last have a `len` of 0 */

    float *x;       /* the residual stream */
    gpu_half *h;    /* x, narrowed */
    float *squares; /* the sum of x's squares in each run of GPU_COLUMN_STEP columns */
    gpu_half *qkv;
    gpu_half *mixed;
    gpu_half *gate_up; /* only cuBLASLt's products need it */
    gpu_half *gated;
} gpu_pass;

#ifdef __cplusplus
}
#endif

#endif
