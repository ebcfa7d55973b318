/* Attention on the tensor cores of any GPU. A block takes one head of one tile of queries, 16 to a warp. */
#include "model/cuda/launch.cuh"
#include "model/cuda/rope.cuh"
#include "model/cuda/softmax.cuh"

namespace
{

/* A tile has ROWS queries, and meets as many keys at a time. With ROTATES, q and k are normed and rotated on the way
 * in: that saves a kernel, but repeats the work for each tile. */
template <int HEAD_DIM, int ROWS, int THREADS, bool ROTATES> struct attention_block {
    using softmax = running_softmax<ROWS, HEAD_DIM>;
    using rows = gpu_half[ROWS][HEAD_DIM + 8]; /* the padding spreads a column over the banks */

    rows q, k, v;

    /* Past the sequence's end come copies of its last row. */
    __device__ static void copy(const gpu_pass &p, rows &out, gpu_query_tile tile, int first, int column)
    {
        constexpr int PIECES = HEAD_DIM / 8;
#pragma unroll
        for (int done = 0; done < ROWS; done += THREADS / PIECES) {
            int row = done + threadIdx.x / PIECES, offset = threadIdx.x % PIECES * 8;
            int position = min(first + row, tile.len - 1);
            start_copy(&out[row][offset], p.qkv + (tile.start + position) * p.shape.qkv_width + column + offset);
        }
    }

    __device__ static void fetch(const gpu_pass &p, rows &out, gpu_query_tile tile, int first, int column,
                                 const float *norm)
    {
        if constexpr (ROTATES) {
            static_assert(THREADS == ROWS * HEAD_DIM / 16);
            int row = threadIdx.x / (HEAD_DIM / 16);
            int position = min(first + row, tile.len - 1);
            const gpu_half *in = p.qkv + (tile.start + position) * p.shape.qkv_width + column;
            head_norm_then_rope<HEAD_DIM>(p, out[row], in, norm, position);
        } else {
            copy(p, out, tile, first, column);
        }
    }

    __device__ void score(float (&scores)[ROWS / 2], int offset) const
    {
#pragma unroll
        for (int d = 0; d < HEAD_DIM; d += 16) {
            uint32_t queries[4], keys[4];
            load_matrices(queries, &q[offset + lane() % 16][d + lane() / 16 * 8]);
#pragma unroll
            for (int key = 0; key < ROWS; key += 16) {
                load_matrices(keys, &k[key + lane() / 16 * 8 + lane() % 8][d + lane() / 8 % 2 * 8]);
                multiply_add(scores + key / 2, queries, keys[0], keys[1]);
                multiply_add(scores + key / 2 + 4, queries, keys[2], keys[3]);
            }
        }
    }

    __device__ void mix(float (&mixed)[HEAD_DIM / 2], const uint32_t (&weights)[ROWS / 4]) const
    {
#pragma unroll
        for (int key = 0; key < ROWS; key += 16) {
#pragma unroll
            for (int d = 0; d < HEAD_DIM; d += 16) {
                uint32_t values[4];
                load_matrices_transposed(values, &v[key + lane() % 16][d + lane() / 16 * 8]);
                multiply_add(mixed + d / 2, weights + key / 4, values[0], values[1]);
                multiply_add(mixed + d / 2 + 4, weights + key / 4, values[2], values[3]);
            }
        }
    }

    /* Values arrive while scores are computed, and the next keys while values are mixed. */
    __device__ void attend(const gpu_pass &p, gpu_query_tile tile, int head, const float *norms)
    {
        int offset = threadIdx.x / 32 * 16;
        bool has_queries = offset < ROWS;
        softmax running;
        float mixed[HEAD_DIM / 2] = {};
        fetch(p, q, tile, tile.first, head * HEAD_DIM, norms);
        fetch(p, k, tile, 0, key_column(p.shape, head), norms + HEAD_DIM);
        for (int first = 0; first < tile.len; first += ROWS) {
            wait_for_copies();
            __syncthreads();
            copy(p, v, tile, first, value_column(p.shape, head));
            uint32_t weights[ROWS / 4];
            if (has_queries) {
                float scores[ROWS / 2] = {};
                score(scores, offset);
                softmax::keep_first_keys(scores, tile.len - first);
                running.weigh(scores);
                running.fade(mixed);
                softmax::narrow(weights, scores);
            }
            wait_for_copies();
            __syncthreads();
            if (first + ROWS < tile.len) {
                fetch(p, k, tile, first + ROWS, key_column(p.shape, head), norms + HEAD_DIM);
            }
            if (has_queries) {
                mix(mixed, weights);
            }
        }
        if (has_queries) {
            running.store(p, mixed, tile, offset, head);
        }
    }
};

template <typename Block, int THREADS>
__global__ __launch_bounds__(THREADS, 2) void attention(gpu_pass p, const float *norms)
{
    extern __shared__ uint4 shared[];
    let_next_kernel_start();
    int index = blockIdx.y;
    gpu_query_tile tile = p.tiles[index];
    wait_for_earlier_kernels();
    while (tile.len > 0) {
        index += gridDim.y;
        gpu_query_tile next = index < p.n_rows ? p.tiles[index] : gpu_query_tile{};
        reinterpret_cast<Block *>(shared)->attend(p, tile, blockIdx.x, norms);
        tile = next;
    }
}

template <int HEAD_DIM, int ROWS, bool ROTATES>
scrim_status launch_attention(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    constexpr int THREADS = ROTATES ? ROWS * HEAD_DIM / 16 : ROWS * 2;
    using block = attention_block<HEAD_DIM, ROWS, THREADS, ROTATES>;
    /* A graph replays this for other sequences, so the grid cannot depend on them. It allows for a few ragged ends. */
    dim3 grid(p->shape.n_heads, steps_in(p->n_rows, ROWS) * 5 / 4 + 1);
    return launch(p->device, attention<block, THREADS>, {grid, THREADS, sizeof(block)}, err, *p, w->head_norms);
}

} // namespace

scrim_status portable_attention(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    return p->shape.head_dim == 64 ? launch_attention<64, PORTABLE_TILE_QUERIES, false>(p, w, err)
                                   : launch_attention<128, PORTABLE_TILE_QUERIES, false>(p, w, err);
}

scrim_status short_attention(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    return p->shape.head_dim == 64 ? launch_attention<64, SHORT_TILE_QUERIES, true>(p, w, err)
                                   : launch_attention<128, SHORT_TILE_QUERIES, true>(p, w, err);
}
