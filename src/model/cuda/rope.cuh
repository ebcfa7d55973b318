/* The norm and the rotation of one head of q or k, outside a product. */
#ifndef SCRIM_MODEL_CUDA_ROPE_CUH
#define SCRIM_MODEL_CUDA_ROPE_CUH

#include "model/cuda/warp.cuh"

/* HEAD_DIM / 16 neighbouring threads share a head, and the whole warp must call it. `out` may be `in`. */
template <int HEAD_DIM>
__device__ inline void head_norm_then_rope(const gpu_pass &p, gpu_half *out, const gpu_half *in, const float *norm,
                                           int position)
{
    constexpr int HALF = HEAD_DIM / 2, LANES = HEAD_DIM / 16;
    int column = lane() % LANES * 8;
    float low[8], high[8];
    unpack8(low, load_activations(in + column));
    unpack8(high, load_activations(in + HALF + column));

    float squares = 0;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        squares += low[i] * low[i] + high[i] * high[i];
    }
#pragma unroll
    for (int i = 0; i < 8; i += 2) {
        float4 turn = __ldg(reinterpret_cast<const float4 *>(p.rope + position * HALF + column + i));
        float2 a = __ldg(reinterpret_cast<const float2 *>(norm + column + i));
        float2 b = __ldg(reinterpret_cast<const float2 *>(norm + HALF + column + i));
        a = {a.x * low[i], a.y * low[i + 1]};
        b = {b.x * high[i], b.y * high[i + 1]};
        low[i] = a.x * turn.x - b.x * turn.y;
        high[i] = b.x * turn.x + a.x * turn.y;
        low[i + 1] = a.y * turn.z - b.y * turn.w;
        high[i + 1] = b.y * turn.z + a.y * turn.w;
    }
    squares = sum_across<LANES>(squares);
    float factor = p.shape.has_head_norms ? norm_factor(squares, HEAD_DIM, p.shape.norm_eps) : 1.0F;
    *reinterpret_cast<uint4 *>(out + column) = pack8(low, factor);
    *reinterpret_cast<uint4 *>(out + HALF + column) = pack8(high, factor);
}

#endif
