/* What each kind of product does with a warp's fragment of 16 rows and COLUMNS, before and after its sums are made.
 * `row` is this thread's first; its second is 8 further. */
#ifndef SCRIM_MODEL_CUDA_HOPPER_PRODUCTS_CUH
#define SCRIM_MODEL_CUDA_HOPPER_PRODUCTS_CUH

#include "model/cuda/warp.cuh"

constexpr int HOPPER_HEAD_DIM = 128;

/* What is left of RMSNorm for this thread's rows of x. Its loads go out together. */
__device__ inline void row_factors(const gpu_pass &p, float (&out)[2], int row)
{
    int n_runs = p.shape.hidden / GPU_COLUMN_STEP;
    float squares[2] = {};
#pragma unroll 1
    for (int first = 0; first < n_runs; first += 16) {
#pragma unroll
        for (int i = 0; i < 8; i++) {
            int run = first + i / 2 * 4 + lane() % 4;
            squares[i % 2] += run < n_runs ? __ldcg(p.squares + (row + i % 2 * 8) * n_runs + run) : 0;
        }
    }
    out[0] = norm_factor(sum_across<4>(squares[0]), p.shape.hidden, p.shape.norm_eps);
    out[1] = norm_factor(sum_across<4>(squares[1]), p.shape.hidden, p.shape.norm_eps);
}

/* Norms and rotates the heads of q and k. */
struct qkv_product {
    float factors[2];
    int positions[2];

    template <int N> __device__ void begin(const gpu_pass &p, float (&)[N], int row, int)
    {
        positions[0] = p.tokens[row].position;
        positions[1] = p.tokens[row + 8].position;
        row_factors(p, factors, row);
    }

    /* A thread holds both values of each pair that turns together, so nothing is traded. Gives the sum of squares. */
    __device__ float rotate(const gpu_pass &p, float *head, int half, const float *norm) const
    {
        constexpr int HALF_DIM = HOPPER_HEAD_DIM / 2;
        float squares = 0;
#pragma unroll
        for (int j = 0; j < HALF_DIM / 8; j++) {
            int column = 8 * j + quad_column();
            float4 turn = __ldg(reinterpret_cast<const float4 *>(p.rope + positions[half] * HALF_DIM + column));
            float2 a = __ldg(reinterpret_cast<const float2 *>(norm + column));
            float2 b = __ldg(reinterpret_cast<const float2 *>(norm + HALF_DIM + column));
            float *low = head + 4 * j + 2 * half, *high = low + HALF_DIM / 2;
            squares += low[0] * low[0] + low[1] * low[1] + high[0] * high[0] + high[1] * high[1];
            a = {a.x * low[0], a.y * low[1]};
            b = {b.x * high[0], b.y * high[1]};
            low[0] = a.x * turn.x - b.x * turn.y;
            high[0] = b.x * turn.x + a.x * turn.y;
            low[1] = a.y * turn.z - b.y * turn.w;
            high[1] = b.y * turn.z + a.y * turn.w;
        }
        return sum_across<4>(squares);
    }

    template <int N>
    __device__ void finish(const gpu_pass &p, float (&sums)[N], int row, int column, const float *norms)
    {
        static_assert(2 * N % HOPPER_HEAD_DIM == 0);
        const gpu_shape &s = p.shape;
#pragma unroll
        for (int done = 0; done < 2 * N; done += HOPPER_HEAD_DIM) {
            int head = (column + done) / HOPPER_HEAD_DIM;
            float scales[2] = {factors[0], factors[1]};
            if (head < s.n_heads + s.n_kv_heads) {
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    float squares =
                        rotate(p, sums + done / 2, half, head < s.n_heads ? norms : norms + HOPPER_HEAD_DIM);
                    squares *= factors[half] * factors[half];
                    scales[half] *= s.has_head_norms ? norm_factor(squares, HOPPER_HEAD_DIM, s.norm_eps) : 1.0F;
                }
            }
#pragma unroll
            for (int half = 0; half < 2; half++) {
                gpu_half *out = p.qkv + (row + 8 * half) * s.qkv_width + column + done;
                store_row<HOPPER_HEAD_DIM>(out, sums + done / 2, half, scales[half]);
            }
        }
    }
};

/* A thread holds each gate beside its up. */
struct swiglu_product {
    float factors[2];

    template <int N> __device__ void begin(const gpu_pass &p, float (&)[N], int row, int)
    {
        row_factors(p, factors, row);
    }

    template <int N> __device__ void finish(const gpu_pass &p, float (&sums)[N], int row, int column, const float *)
    {
        static_assert(GPU_GATE_RUN == 8);
        float gated[N / 2];
#pragma unroll
        for (int i = 0; i < N / 2; i++) {
            const float *gate = sums + i / 4 * 8 + i % 4;
            gated[i] = silu(gate[0] * factors[i / 2 % 2]) * gate[4];
        }
#pragma unroll
        for (int half = 0; half < 2; half++) {
            gpu_half *out = p.gated + (row + 8 * half) * p.shape.ffn + column / 2;
            store_row<N>(out, gated, half, factors[half] * NARROWING);
        }
    }
};

/* The sums begin at x, and end as the new x with all that the next norm needs. */
struct add_product {
    __device__ static float2 *residual(const gpu_pass &p, int row, int column)
    {
        return reinterpret_cast<float2 *>(p.x + row * p.shape.hidden + column + quad_column());
    }

    template <int N> __device__ void begin(const gpu_pass &p, float (&sums)[N], int row, int column)
    {
#pragma unroll
        for (int i = 0; i < N; i += 2) {
            float2 x = __ldcg(residual(p, row + i / 2 % 2 * 8, column) + i / 4 * 4);
            sums[i] = x.x;
            sums[i + 1] = x.y;
        }
    }

    template <int N> __device__ void finish(const gpu_pass &p, float (&sums)[N], int row, int column, const float *)
    {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            int index = (row + 8 * half) * p.shape.hidden + column;
#pragma unroll
            for (int run = 0; run < 2 * N / GPU_COLUMN_STEP; run++) {
                float squares = 0;
#pragma unroll
                for (int i = 0; i < GPU_COLUMN_STEP / 8; i++) {
                    int j = run * GPU_COLUMN_STEP / 8 + i;
                    float2 x = {sums[4 * j + 2 * half], sums[4 * j + 2 * half + 1]};
                    residual(p, row + 8 * half, column)[4 * j] = x;
                    squares += x.x * x.x + x.y * x.y;
                }
                squares = sum_across<4>(squares);
                if (quad_column() == 0) {
                    p.squares[index / GPU_COLUMN_STEP + run] = squares;
                }
            }
            store_row<2 * N>(p.h + index, sums, half, NARROWING);
        }
    }
};

#endif
