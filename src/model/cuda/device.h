/* The GPU in use, and CUDA's statuses as ours. */
#ifndef SCRIM_MODEL_CUDA_DEVICE_H
#define SCRIM_MODEL_CUDA_DEVICE_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"

typedef struct {
    int number;
    int capability; /* 90 for 9.0 */
    int n_multiprocessors;
    int max_shared_bytes;  /* of one block */
    bool overlaps_kernels; /* a kernel may start before the one it follows has ended */
    cudaStream_t stream;
} gpu_device;

/* Opens the calling thread's current GPU. */
MUST_USE scrim_status gpu_device_open(gpu_device *out, scrim_error *err);

/* Accepts a zeroed device. */
void gpu_device_close(gpu_device *device);

/* Fills `err` with the cause of a failed CUDA call and, where there is one, its cure. */
void gpu_explain(cudaError_t result, scrim_error *err);

MUST_USE static inline scrim_status gpu_status(cudaError_t result, scrim_error *err)
{
    if (result == cudaSuccess) {
        return SCRIM_OK;
    }
    gpu_explain(result, err);
    return SCRIM_ERR_DEVICE;
}

/* For a call that frees something: it fails only on a GPU that is already lost, and nothing is left to do then. */
void gpu_released(cudaError_t result);

/* Allocations that end together. A zeroed gpu_memory is empty. */
typedef struct {
    struct {
        void *ptr;
        bool on_host;
    } blocks[12];
    size_t n_blocks;
    cudaError_t result; /* the first failure, so that a run of allocations needs only one check */
} gpu_memory;

/* Memory on the GPU, not initialised, or NULL. */
void *gpu_array(gpu_memory *memory, size_t count, size_t item_bytes);

/* The same, but locked in the host's memory, where kernels can reach it too. */
void *gpu_host_array(gpu_memory *memory, size_t count, size_t item_bytes);

void gpu_memory_free(gpu_memory *memory);

#ifdef __cplusplus
}
#endif

#endif
