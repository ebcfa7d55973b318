#include "model/cuda/device.h"

#include "model/cuda/steps.h"

enum { OLDEST_CAPABILITY = 80, OVERLAP_CAPABILITY = 90 };

static const struct {
    cudaError_t result;
    const char *message;
} causes[] = {
    {cudaErrorNoDevice, "no NVIDIA GPU was found; check CUDA_VISIBLE_DEVICES, or use --device cpu"},
    {cudaErrorInsufficientDriver, "the NVIDIA driver is missing or too old; install a newer one, or use --device cpu"},
    {cudaErrorMemoryAllocation, "the GPU has too little free memory; stop other work on it, or use --device cpu"},
    {cudaErrorNoKernelImageForDevice, "this build has no code for the GPU; add it to CMAKE_CUDA_ARCHITECTURES"},
};

/* Or the program that we are part of would find our error in its next check. */
static void forget_last_error(void)
{
    (void)cudaGetLastError();
}

void gpu_explain(cudaError_t result, scrim_error *err)
{
    forget_last_error();
    for (size_t i = 0; i < COUNT(causes); i++) {
        if (causes[i].result == result) {
            error_format(err, SCRIM_ERR_DEVICE, 0, "%s", causes[i].message);
            return;
        }
    }
    error_format(err, SCRIM_ERR_DEVICE, 0, "the GPU failed (%s); use --device cpu", cudaGetErrorString(result));
}

void gpu_released(cudaError_t result)
{
    if (result != cudaSuccess) {
        forget_last_error();
    }
}

scrim_status gpu_device_open(gpu_device *out, scrim_error *err)
{
    struct cudaDeviceProp properties;
    TRY(gpu_status(cudaGetDevice(&out->number), err));
    TRY(gpu_status(cudaGetDeviceProperties(&properties, out->number), err));
    out->capability = 10 * properties.major + properties.minor;
    if (out->capability < OLDEST_CAPABILITY) {
        return error_set(err, SCRIM_ERR_DEVICE, "%s is older than Ampere; use --device cpu", properties.name);
    }
    out->n_multiprocessors = properties.multiProcessorCount;
    out->max_shared_bytes = (int)properties.sharedMemPerBlockOptin;

    /* Kernels compiled for an older GPU run on a newer one, but lack the instruction that waits for their input. */
    int compiled_for = 0;
    TRY(gpu_compiled_capability(&compiled_for, err));
    out->overlaps_kernels = compiled_for >= OVERLAP_CAPABILITY;
    return gpu_status(cudaStreamCreateWithFlags(&out->stream, cudaStreamNonBlocking), err);
}

void gpu_device_close(gpu_device *device)
{
    if (device->stream != NULL) {
        gpu_released(cudaStreamDestroy(device->stream));
    }
}

static void *allocate(gpu_memory *memory, size_t count, size_t item_bytes, bool on_host)
{
    size_t n_bytes;
    if (__builtin_mul_overflow(count, item_bytes, &n_bytes) || memory->n_blocks == COUNT(memory->blocks)) {
        memory->result = cudaErrorMemoryAllocation;
    }
    void *ptr = NULL;
    if (memory->result == cudaSuccess) {
        memory->result = on_host ? cudaHostAlloc(&ptr, n_bytes, cudaHostAllocMapped) : cudaMalloc(&ptr, n_bytes);
    }
    if (memory->result != cudaSuccess) {
        return NULL;
    }
    memory->blocks[memory->n_blocks].ptr = ptr;
    memory->blocks[memory->n_blocks++].on_host = on_host;
    return ptr;
}

void *gpu_array(gpu_memory *memory, size_t count, size_t item_bytes)
{
    return allocate(memory, count, item_bytes, false);
}

void *gpu_host_array(gpu_memory *memory, size_t count, size_t item_bytes)
{
    return allocate(memory, count, item_bytes, true);
}

void gpu_memory_free(gpu_memory *memory)
{
    for (size_t i = 0; i < memory->n_blocks; i++) {
        void *ptr = memory->blocks[i].ptr;
        gpu_released(memory->blocks[i].on_host ? cudaFreeHost(ptr) : cudaFree(ptr));
    }
    *memory = (gpu_memory){0};
}
