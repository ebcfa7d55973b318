/* What a warp does together.
 *
 * The tensor cores leave a product of 16 rows in a fragment: an array of floats in each thread. Four threads, a quad,
 * share a row. Element 4 * j + 2 * half + i is in row quad_row() + 8 * half and column 8 * j + quad_column() + i. */
#ifndef SCRIM_MODEL_CUDA_WARP_CUH
#define SCRIM_MODEL_CUDA_WARP_CUH

#include "model/cuda/pass.h"

#include <cuda_fp16.h>

constexpr unsigned WHOLE_WARP = 0xFFFFFFFF;
constexpr float NARROWING = 1.0F / GPU_HEADROOM;

__device__ inline int lane()
{
    return threadIdx.x % 32;
}

__device__ inline int quad_row()
{
    return lane() / 4;
}

__device__ inline int quad_column()
{
    return lane() % 4 * 2;
}

/* Over each run of LANES threads. */
template <int LANES> __device__ inline float sum_across(float value)
{
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    }
    return value;
}

__device__ inline float quad_max(float value)
{
    value = fmaxf(value, __shfl_xor_sync(WHOLE_WARP, value, 1));
    return fmaxf(value, __shfl_xor_sync(WHOLE_WARP, value, 2));
}

/* Too large a value becomes infinite, never the largest finite one: an overflow must show in the logits. */
__device__ inline uint32_t pack(float low, float high)
{
    __half2 pair = __floats2half2_rn(low, high);
    return reinterpret_cast<uint32_t &>(pair);
}

__device__ inline uint4 pack8(const float (&v)[8], float scale)
{
    return {pack(v[0] * scale, v[1] * scale), pack(v[2] * scale, v[3] * scale), pack(v[4] * scale, v[5] * scale),
            pack(v[6] * scale, v[7] * scale)};
}

__device__ inline void unpack8(float (&out)[8], uint4 packed)
{
    const uint32_t pairs[4] = {packed.x, packed.y, packed.z, packed.w};
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float2 pair = __half22float2(reinterpret_cast<const __half2 &>(pairs[i]));
        out[2 * i] = pair.x;
        out[2 * i + 1] = pair.y;
    }
}

__device__ inline uint4 load_activations(const gpu_half *from)
{
    return __ldcg(reinterpret_cast<const uint4 *>(from));
}

__device__ inline float norm_factor(float sum_of_squares, int n, float eps)
{
    return rsqrtf(__fdividef(sum_of_squares, n) + eps);
}

__device__ inline float silu(float x)
{
    return __fdividef(x, 1.0F + __expf(-x));
}

__device__ inline void trade(uint32_t &low, uint32_t &high, int distance)
{
    bool upper = lane() & distance;
    uint32_t received = __shfl_xor_sync(WHOLE_WARP, upper ? low : high, distance);
    low = upper ? received : low;
    high = upper ? high : received;
}

/* Writes 32 columns of a quad's row, given each thread's pair from every run of 8. The threads first trade pairs, so
 * that each writes 16 bytes in one piece. The whole warp must call it. */
__device__ inline void store_32_columns(gpu_half *out, uint32_t (&pairs)[4], bool wanted = true)
{
    trade(pairs[0], pairs[1], 1);
    trade(pairs[2], pairs[3], 1);
    trade(pairs[0], pairs[2], 2);
    trade(pairs[1], pairs[3], 2);
    if (wanted) {
        reinterpret_cast<uint4 *>(out)[lane() % 4] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
}

/* Writes one of this thread's two rows of a fragment of COLUMNS, times `scale`. */
template <int COLUMNS>
__device__ inline void store_row(gpu_half *out, const float *fragment, int half, float scale, bool wanted = true)
{
#pragma unroll
    for (int run = 0; run < COLUMNS / 32; run++) {
        uint32_t pairs[4];
#pragma unroll
        for (int j = 0; j < 4; j++) {
            const float *pair = fragment + 16 * run + 4 * j + 2 * half;
            pairs[j] = pack(pair[0] * scale, pair[1] * scale);
        }
        store_32_columns(out + 32 * run, pairs, wanted);
    }
}

/* Adds the product of a (16 x 16) and b (16 x 8) to a fragment of 8 columns. */
__device__ inline void multiply_add(float *sums, const uint32_t *a, uint32_t b_low, uint32_t b_high)
{
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_low), "r"(b_high));
}

__device__ inline uint32_t shared_address(const void *ptr)
{
    return uint32_t(__cvta_generic_to_shared(ptr));
}

/* Loads four 8 x 8 matrices from shared memory. Each thread names one row. */
__device__ inline void load_matrices(uint32_t *out, const void *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
                 : "r"(shared_address(row))
                 : "memory");
}

__device__ inline void load_matrices_transposed(uint32_t *out, const void *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
                 : "r"(shared_address(row))
                 : "memory");
}

/* Starts to copy 16 bytes into shared memory. */
__device__ inline void start_copy(void *to, const void *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from) : "memory");
}

/* Waits for those that this thread started. */
__device__ inline void wait_for_copies()
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif
