/* A softmax over keys that arrive a tile at a time, on the fragments of 16 queries. */
#ifndef SCRIM_MODEL_CUDA_SOFTMAX_CUH
#define SCRIM_MODEL_CUDA_SOFTMAX_CUH

#include "model/cuda/warp.cuh"

/* Volatile, so that it stays where it was put: in the shadow of a product. */
__device__ inline float power_of_two(float x)
{
    float y;
    asm volatile("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return y;
}

template <int KEYS, int HEAD_DIM> struct running_softmax {
    static_assert(HEAD_DIM == 64 || HEAD_DIM == 128);
    /* log2(e) / sqrt(HEAD_DIM) */
    static constexpr float SCALE = 1.44269504F * (HEAD_DIM == 64 ? 0.125F : 0.0883883476F);

    float largest[2] = {-INFINITY, -INFINITY};
    float total[2] = {0, 0}; /* of this thread's columns */
    float fading[2];         /* what the last tile did to the weight of those before it */

    __device__ static void keep_first_keys(float (&scores)[KEYS / 2], int n_keys)
    {
        if (n_keys >= KEYS) {
            return;
        }
#pragma unroll
        for (int i = 0; i < KEYS / 2; i++) {
            scores[i] = i / 4 * 8 + i % 2 < n_keys - quad_column() ? scores[i] : -INFINITY;
        }
    }

    /* Turns scores into weights of at most 1. */
    __device__ void weigh(float (&scores)[KEYS / 2])
    {
        float top[2] = {largest[0], largest[1]};
#pragma unroll
        for (int i = 0; i < KEYS / 2; i++) {
            top[i / 2 % 2] = fmaxf(top[i / 2 % 2], scores[i]);
        }
#pragma unroll
        for (int half = 0; half < 2; half++) {
            top[half] = quad_max(top[half]);
            fading[half] = power_of_two((largest[half] - top[half]) * SCALE);
            largest[half] = top[half];
            total[half] *= fading[half];
            top[half] *= -SCALE;
        }
#pragma unroll
        for (int i = 0; i < KEYS / 2; i++) {
            scores[i] = power_of_two(fmaf(scores[i], SCALE, top[i / 2 % 2]));
            total[i / 2 % 2] += scores[i];
        }
    }

    __device__ void fade(float (&mixed)[HEAD_DIM / 2]) const
    {
#pragma unroll
        for (int i = 0; i < HEAD_DIM / 2; i++) {
            mixed[i] *= fading[i / 2 % 2];
        }
    }

    /* As the left operand of a product: four registers for every 16 keys. */
    __device__ static void narrow(uint32_t (&out)[KEYS / 4], const float (&weights)[KEYS / 2])
    {
#pragma unroll
        for (int i = 0; i < KEYS / 4; i++) {
            out[i] = pack(weights[2 * i], weights[2 * i + 1]);
        }
    }

    /* Writes the result for the 16 queries that begin `offset` into the tile. */
    __device__ void store(const gpu_pass &p, const float (&mixed)[HEAD_DIM / 2], gpu_query_tile tile, int offset,
                          int head) const
    {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            int position = tile.first + offset + quad_row() + 8 * half;
            gpu_half *out = p.mixed + (tile.start + position) * p.shape.mixed_width + head * HEAD_DIM;
            store_row<HEAD_DIM>(out, mixed, half, __fdividef(1.0F, sum_across<4>(total[half])), position < tile.len);
        }
    }
};

/* Where a query head finds its keys and its values in a row of qkv. */
__device__ inline int key_column(const gpu_shape &s, int head)
{
    return (s.n_heads + head / (s.n_heads / s.n_kv_heads)) * s.head_dim;
}

__device__ inline int value_column(const gpu_shape &s, int head)
{
    return key_column(s, head) + s.n_kv_heads * s.head_dim;
}

#endif
