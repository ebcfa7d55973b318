/* The steps of a forward pass. Each call queues work on the device's stream and returns at once. */
#ifndef SCRIM_MODEL_CUDA_STEPS_H
#define SCRIM_MODEL_CUDA_STEPS_H

#include "model/cuda/pass.h"

#ifdef __cplusplus
extern "C" {
#endif

/* qkv from the normed x; or mixed from qkv. One of the two norms and rotates the heads of q and k. */
typedef MUST_USE scrim_status gpu_attention_step(const gpu_pass *p, const gpu_layer *w, scrim_error *err);

/* gated from the normed x. */
typedef MUST_USE scrim_status gpu_swiglu_step(const gpu_pass *p, gpu_matrix gate_up, scrim_error *err);

/* Adds a product to x, and leaves as much of h and squares as the steps of its own set will read. */
typedef MUST_USE scrim_status gpu_add_step(const gpu_pass *p, const gpu_half *in, gpu_matrix w, scrim_error *err);

/* One way to run a layer. A pass uses one set throughout. */
typedef struct {
    int tile_queries; /* the most in one gpu_query_tile */
    gpu_attention_step *project_qkv;
    gpu_attention_step *attention;
    gpu_swiglu_step *swiglu;
    gpu_add_step *project_add;
} gpu_steps;

/* ---- Any GPU, any length: products by cuBLASLt ---- */

enum { PORTABLE_TILE_QUERIES = 64 };
gpu_attention_step portable_project_qkv, portable_attention;
gpu_swiglu_step portable_swiglu;
gpu_add_step portable_project_add;

/* These steps need it in their pass. Its work space comes from `memory`. */
MUST_USE scrim_status gpu_blas_open(struct gpu_blas **out, gpu_memory *memory, scrim_error *err);
void gpu_blas_close(struct gpu_blas *blas);

/* What they do between products. */
MUST_USE scrim_status gpu_rms_norm(const gpu_pass *p, scrim_error *err);
MUST_USE scrim_status gpu_head_norm_then_rope(const gpu_pass *p, const gpu_layer *w, scrim_error *err);
MUST_USE scrim_status gpu_gate(const gpu_pass *p, scrim_error *err);

/* ---- Any GPU, a few tokens: the time goes to reading weights and to starting kernels ---- */

enum { SHORT_TILE_QUERIES = 32 };
bool short_supports(const gpu_device *device, const gpu_shape *shape);
gpu_attention_step short_project_qkv, short_attention;
gpu_swiglu_step short_swiglu;
gpu_add_step short_project_add;

/* ---- Hopper alone, any length ---- */

enum { HOPPER_TILE_QUERIES = 128 };
bool hopper_supports(const gpu_device *device, const gpu_shape *shape);
gpu_attention_step hopper_project_qkv, hopper_attention;
gpu_swiglu_step hopper_swiglu;
gpu_add_step hopper_project_add;

/* ---- Before and after the layers ---- */

/* Fills x, h and squares. */
MUST_USE scrim_status gpu_embed(const gpu_pass *p, tensor embeddings, scrim_error *err);

/* The final norm and both heads. `heads` has GPU_OUTPUTS rows of weights, then as many biases. */
MUST_USE scrim_status gpu_heads(const gpu_pass *p, float *outputs, const float *heads, scrim_error *err);

/* Writes `from`, which is on the GPU, as fp16 with each column times its scale. Runs of GPU_GATE_RUN rows go
 * `run_stride` rows apart. */
MUST_USE scrim_status gpu_narrow_matrix(const gpu_device *device, gpu_half *out, int run_stride, tensor from,
                                        const float *column_scales, scrim_error *err);

/* The compute capability for which the kernels that this GPU will run were compiled. */
MUST_USE scrim_status gpu_compiled_capability(int *out, scrim_error *err);

#ifdef __cplusplus
}
#endif

#endif
