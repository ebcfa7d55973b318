/* Products by cuBLASLt, with kernels of ours between them. */
#include "model/cuda/steps.h"

#include <cublasLt.h>
#include <stdlib.h>

enum { WORK_BYTES = 32 << 20 };

struct gpu_blas {
    cublasLtHandle_t handle;
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatmulPreferenceOpaque_t preference;
    void *work;
};

static scrim_status blas_status(cublasStatus_t result, scrim_error *err)
{
    if (result == CUBLAS_STATUS_SUCCESS) {
        return SCRIM_OK;
    }
    return error_set(err, SCRIM_ERR_DEVICE, "cuBLAS failed (%s); use --device cpu", cublasLtGetStatusString(result));
}

static scrim_status describe_products(struct gpu_blas *b, scrim_error *err)
{
    const cublasOperation_t transposed = CUBLAS_OP_T;
    const uint64_t work_bytes = WORK_BYTES;
    const uint32_t sums_in_f32 = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    TRY(blas_status(cublasLtMatmulDescInit(&b->operation, CUBLAS_COMPUTE_32F, CUDA_R_32F), err));
    TRY(blas_status(
        cublasLtMatmulDescSetAttribute(&b->operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed),
        err));
    TRY(blas_status(cublasLtMatmulPreferenceInit(&b->preference), err));
    TRY(blas_status(cublasLtMatmulPreferenceSetAttribute(&b->preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                                         &work_bytes, sizeof work_bytes),
                    err));
    return blas_status(cublasLtMatmulPreferenceSetAttribute(&b->preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                                            &sums_in_f32, sizeof sums_in_f32),
                       err);
}

scrim_status gpu_blas_open(struct gpu_blas **out, gpu_memory *memory, scrim_error *err)
{
    struct gpu_blas blas = {.work = gpu_array(memory, WORK_BYTES, 1)};
    TRY(gpu_status(memory->result, err));
    TRY(describe_products(&blas, err));
    TRY(blas_status(cublasLtCreate(&blas.handle), err));
    *out = malloc(sizeof **out);
    if (*out == NULL) {
        (void)cublasLtDestroy(blas.handle);
        return error_no_memory(err);
    }
    **out = blas;
    return SCRIM_OK;
}

void gpu_blas_close(struct gpu_blas *blas)
{
    if (blas != NULL) {
        (void)cublasLtDestroy(blas->handle);
        free(blas);
    }
}

/* The product, times `scale`, replaces the values at `data` or is added to them. */
typedef struct {
    void *data;
    cudaDataType type;
    float scale;
    bool adds;
} destination;

/* cuBLAS sees our rows as columns, so it computes the transpose: the weights times the input. */
static scrim_status linear(const gpu_pass *p, destination out, const gpu_half *in, gpu_matrix w, scrim_error *err)
{
    struct gpu_blas *b = p->blas;
    cublasLtMatrixLayoutOpaque_t weights, inputs, outputs;
    TRY(blas_status(cublasLtMatrixLayoutInit(&weights, CUDA_R_16F, w.n_inputs, w.n_outputs, w.n_inputs), err));
    TRY(blas_status(cublasLtMatrixLayoutInit(&inputs, CUDA_R_16F, w.n_inputs, p->n_rows, w.n_inputs), err));
    TRY(blas_status(cublasLtMatrixLayoutInit(&outputs, out.type, w.n_outputs, p->n_rows, w.n_outputs), err));

    cublasLtMatmulHeuristicResult_t best;
    int n_found = 0;
    TRY(blas_status(cublasLtMatmulAlgoGetHeuristic(b->handle, &b->operation, &weights, &inputs, &outputs, &outputs,
                                                   &b->preference, 1, &best, &n_found),
                    err));
    if (n_found == 0) {
        return blas_status(CUBLAS_STATUS_NOT_SUPPORTED, err);
    }
    const float kept = out.adds ? 1.0F : 0.0F;
    return blas_status(cublasLtMatmul(b->handle, &b->operation, &out.scale, w.data, &weights, in, &inputs, &kept,
                                      out.data, &outputs, out.data, &outputs, &best.algo, b->work, WORK_BYTES,
                                      p->device.stream),
                       err);
}

scrim_status portable_project_qkv(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    TRY(gpu_rms_norm(p, err));
    TRY(linear(p, (destination){.data = p->qkv, .type = CUDA_R_16F, .scale = 1}, p->h, w->qkv, err));
    return gpu_head_norm_then_rope(p, w, err);
}

scrim_status portable_swiglu(const gpu_pass *p, gpu_matrix gate_up, scrim_error *err)
{
    destination out = {.data = p->gate_up, .type = CUDA_R_16F, .scale = 1.0F / GPU_HEADROOM};
    TRY(gpu_rms_norm(p, err));
    TRY(linear(p, out, p->h, gate_up, err));
    return gpu_gate(p, err);
}

scrim_status portable_project_add(const gpu_pass *p, const gpu_half *in, gpu_matrix w, scrim_error *err)
{
    return linear(p, (destination){.data = p->x, .type = CUDA_R_32F, .scale = 1, .adds = true}, in, w, err);
}
