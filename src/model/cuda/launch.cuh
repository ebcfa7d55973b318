/* Starting kernels so that each overlaps the end of the one before it.
 *
 * Every kernel calls wait_for_earlier_kernels() before it reads an activation or writes anything. Weights, tokens and
 * tiles may be read sooner. Activations are read past the L1 cache, which may hold what an earlier kernel saw. */
#ifndef SCRIM_MODEL_CUDA_LAUNCH_CUH
#define SCRIM_MODEL_CUDA_LAUNCH_CUH

#include "model/cuda/steps.h"

struct launch_shape {
    dim3 grid;
    int threads;
    int shared_bytes = 0;
    int cluster_blocks = 1;
};

__host__ __device__ constexpr int steps_in(int n, int step)
{
    return (n + step - 1) / step;
}

template <typename... Parameters, typename... Arguments>
MUST_USE scrim_status launch(const gpu_device &device, void (*kernel)(Parameters...), launch_shape shape,
                             scrim_error *err, Arguments... arguments)
{
    if (shape.shared_bytes > 0) {
        /* Two kernels share a multiprocessor only if they divide its memory in the same way. */
        TRY(gpu_status(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                            cudaSharedmemCarveoutMaxShared),
                       err));
        TRY(gpu_status(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, device.max_shared_bytes), err));
    }
    cudaLaunchAttribute attributes[2] = {};
    unsigned n = 0;
    if (device.overlaps_kernels) {
        attributes[n].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[n++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (shape.cluster_blocks > 1) {
        attributes[n].id = cudaLaunchAttributeClusterDimension;
        attributes[n++].val.clusterDim = {unsigned(shape.cluster_blocks), 1, 1};
    }
    cudaLaunchConfig_t config = {shape.grid,    dim3(shape.threads), size_t(shape.shared_bytes),
                                 device.stream, attributes,          n};
    return gpu_status(cudaLaunchKernelEx(&config, kernel, arguments...), err);
}

__device__ inline void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void wait_for_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* One warp of each block calls this, and together they bring the upcoming weights into the L2 cache. */
__device__ inline void prefetch_upcoming(const gpu_matrix &w)
{
#if __CUDA_ARCH__ >= 900
    constexpr int PIECE_BYTES = 4096;
    int n_blocks = gridDim.x * gridDim.y;
    int first = threadIdx.x % 32 * n_blocks + blockIdx.y * gridDim.x + blockIdx.x;
    for (int piece = first; piece < w.upcoming_bytes / PIECE_BYTES; piece += 32 * n_blocks) {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(w.upcoming + piece * PIECE_BYTES),
                     "n"(PIECE_BYTES));
    }
#endif
}

#endif
