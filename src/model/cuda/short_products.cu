/* Products for a few tokens. Each block copies its share of the weights into shared memory while earlier kernels still
 * run, so that little is left to do when its input is ready. Its warps divide the inner dimension among them. */
#include "model/cuda/launch.cuh"
#include "model/cuda/warp.cuh"

namespace
{

constexpr int WARPS = 8;

/* A warp takes this many inputs at a time, 8 neighbours to a thread. That is not the order which the tensor cores
 * assume, but both operands are in the same one, so the sum is the same. */
constexpr int STEP = 32;

/* Each kind of product gives a block's size, in runs of 16 rows and of 16 outputs, and stores a 16 x 16 fragment. */
struct qkv_product {
    static constexpr int ROW_RUNS = 2, OUTPUT_RUNS = 2, STEPS_IN_FLIGHT = 4;
    static constexpr bool NORMS = true;

    __device__ static void store(const gpu_pass &p, int row, int output, float2 low, float2 high)
    {
        uint32_t *out = reinterpret_cast<uint32_t *>(p.qkv + row * p.shape.qkv_width + output + quad_column());
        out[0] = pack(low.x, low.y);
        out[4] = pack(high.x, high.y);
    }
};

struct swiglu_product {
    static constexpr int ROW_RUNS = 2, OUTPUT_RUNS = 3, STEPS_IN_FLIGHT = 2;
    static constexpr bool NORMS = true;

    __device__ static void store(const gpu_pass &p, int row, int output, float2 gate, float2 up)
    {
        uint32_t *out = reinterpret_cast<uint32_t *>(p.gated + row * p.shape.ffn + output / 2 + quad_column());
        *out = pack(silu(gate.x) * up.x * NARROWING, silu(gate.y) * up.y * NARROWING);
    }
};

struct add_product {
    static constexpr int ROW_RUNS = 1, OUTPUT_RUNS = 1, STEPS_IN_FLIGHT = 12;
    static constexpr bool NORMS = false;

    __device__ static float2 load(const gpu_pass &p, int row, int column)
    {
        return __ldcg(reinterpret_cast<const float2 *>(p.x + row * p.shape.hidden + column + quad_column()));
    }

    __device__ static void store(const gpu_pass &p, int row, int output, float2 low, float2 high)
    {
        int index = row * p.shape.hidden + output + quad_column();
        *reinterpret_cast<float2 *>(p.x + index) = low;
        *reinterpret_cast<float2 *>(p.x + index + 8) = high;
        *reinterpret_cast<uint32_t *>(p.h + index) = pack(low.x * NARROWING, low.y * NARROWING);
        *reinterpret_cast<uint32_t *>(p.h + index + 8) = pack(high.x * NARROWING, high.y * NARROWING);
    }
};

template <typename Product> struct block_product {
    static constexpr int ROW_RUNS = Product::ROW_RUNS, OUTPUT_RUNS = Product::OUTPUT_RUNS;
    static constexpr int ROWS = 16 * ROW_RUNS, OUTPUTS = 16 * OUTPUT_RUNS;
    static constexpr int STEPS_IN_FLIGHT = Product::STEPS_IN_FLIGHT;

    using step_weights = uint4[OUTPUTS / 8][32];
    struct partial_sums {
        float4 products[WARPS][ROW_RUNS][OUTPUTS / 8][32];
        float squares[WARPS][ROWS];
    };

    static int shared_bytes(int n_inputs)
    {
        return max_size(n_inputs / STEP * sizeof(step_weights), sizeof(partial_sums));
    }

    int warp = threadIdx.x / 32, first_row = blockIdx.y * ROWS, first_output = blockIdx.x * OUTPUTS;
    float sums[ROW_RUNS][OUTPUTS / 2] = {};
    float grams[ROW_RUNS][8] = {}; /* the rows times themselves: the diagonal holds their sums of squares */

    __device__ void copy_weights(step_weights *out, const gpu_matrix &w) const
    {
        for (int step = warp; step < w.n_inputs / STEP; step += WARPS) {
#pragma unroll
            for (int j = 0; j < OUTPUTS / 8; j++) {
                size_t output = min(first_output + 8 * j + quad_row(), w.n_outputs - 1);
                start_copy(&out[step][j][lane()], w.data + output * w.n_inputs + step * STEP + lane() % 4 * 8);
            }
        }
    }

    __device__ void multiply_step(const uint4 (&in)[ROWS / 8], const step_weights &weights)
    {
#pragma unroll
        for (int run = 0; run < ROW_RUNS; run++) {
            uint4 top = in[2 * run], bottom = in[2 * run + 1];
            const uint32_t first[4] = {top.x, bottom.x, top.y, bottom.y},
                           second[4] = {top.z, bottom.z, top.w, bottom.w};
            auto times = [&](float *fragment, uint4 columns) {
                multiply_add(fragment, first, columns.x, columns.y);
                multiply_add(fragment, second, columns.z, columns.w);
            };
#pragma unroll
            for (int j = 0; j < OUTPUTS / 8; j++) {
                times(sums[run] + 4 * j, weights[j][lane()]);
            }
            if constexpr (Product::NORMS) {
                times(grams[run], top);
                times(grams[run] + 4, bottom);
            }
        }
    }

    __device__ void multiply(const gpu_half *in, int n_inputs, const step_weights *weights)
    {
        in += (first_row + quad_row()) * n_inputs + lane() % 4 * 8;
        for (int first = 0; first < n_inputs / STEP; first += WARPS * STEPS_IN_FLIGHT) {
            uint4 inputs[STEPS_IN_FLIGHT][ROWS / 8];
#pragma unroll
            for (int i = 0; i < STEPS_IN_FLIGHT; i++) {
                int step = first + i * WARPS + warp;
#pragma unroll
                for (int j = 0; j < ROWS / 8; j++) {
                    inputs[i][j] =
                        step < n_inputs / STEP ? load_activations(in + 8 * j * n_inputs + step * STEP) : uint4{};
                }
            }
            wait_for_copies();
            __syncthreads(); /* also keeps the compiler from putting loads off until their values are needed */
#pragma unroll
            for (int i = 0; i < STEPS_IN_FLIGHT; i++) {
                multiply_step(inputs[i], weights[min(first + i * WARPS + warp, n_inputs / STEP - 1)]);
            }
        }
    }

    __device__ void share(partial_sums &out) const
    {
#pragma unroll
        for (int run = 0; run < ROW_RUNS; run++) {
#pragma unroll
            for (int j = 0; j < OUTPUTS / 8; j++) {
                const float *s = sums[run] + 4 * j;
                out.products[warp][run][j][lane()] = {s[0], s[1], s[2], s[3]};
            }
            if (Product::NORMS && quad_row() / 2 == lane() % 4) {
                out.squares[warp][16 * run + quad_row()] = quad_row() % 2 ? grams[run][1] : grams[run][0];
                out.squares[warp][16 * run + quad_row() + 8] = quad_row() % 2 ? grams[run][7] : grams[run][6];
            }
        }
    }

    /* Each warp, while there are any, adds up and stores one half of a 16 x 16 fragment. */
    __device__ void finish(const gpu_pass &p, const partial_sums &in, int n_outputs) const
    {
        for (int part = warp; part < 2 * ROW_RUNS * OUTPUT_RUNS; part += WARPS) {
            int half = part % 2, run = part / 2 % ROW_RUNS, j = part / 2 / ROW_RUNS * 2;
            int row = 16 * run + 8 * half + quad_row();
            float2 low = {}, high = {};
            float squares = 0;
#pragma unroll
            for (int from = 0; from < WARPS; from++) {
                float2 a = reinterpret_cast<const float2 *>(&in.products[from][run][j][lane()])[half];
                float2 b = reinterpret_cast<const float2 *>(&in.products[from][run][j + 1][lane()])[half];
                low = {low.x + a.x, low.y + a.y};
                high = {high.x + b.x, high.y + b.y};
                squares += Product::NORMS ? in.squares[from][row] : 0;
            }
            if constexpr (Product::NORMS) {
                float factor = norm_factor(squares * GPU_HEADROOM * GPU_HEADROOM, p.shape.hidden, p.shape.norm_eps);
                low = {low.x * factor, low.y * factor};
                high = {high.x * factor, high.y * factor};
            }
            if (first_output + 8 * j < n_outputs) {
                Product::store(p, first_row + row, first_output + 8 * j, low, high);
            }
        }
    }

    /* One warp's sums begin at what is to be added to. */
    __device__ void begin_at_residual(const gpu_pass &p)
    {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float2 x =
                warp == 0 ? Product::load(p, first_row + quad_row() + i % 2 * 8, first_output + i / 2 * 8) : float2{};
            sums[0][2 * i] = x.x;
            sums[0][2 * i + 1] = x.y;
        }
    }
};

template <typename Product>
__global__ __launch_bounds__(WARPS * 32, 2) void short_product(gpu_pass p, const gpu_half *in, gpu_matrix w)
{
    using block = block_product<Product>;
    extern __shared__ uint4 shared[];
    auto *weights = reinterpret_cast<typename block::step_weights *>(shared);
    auto &partials = *reinterpret_cast<typename block::partial_sums *>(shared);

    let_next_kernel_start();
    block b;
    b.copy_weights(weights, w);
    if (b.warp == 0) {
        prefetch_upcoming(w);
    }
    wait_for_earlier_kernels();
    if constexpr (!Product::NORMS) {
        b.begin_at_residual(p);
    }
    b.multiply(in, w.n_inputs, weights);
    __syncthreads();
    b.share(partials);
    __syncthreads();
    b.finish(p, partials, w.n_outputs);
}

template <typename Product> scrim_status multiply(const gpu_pass *p, const gpu_half *in, gpu_matrix w, scrim_error *err)
{
    using block = block_product<Product>;
    dim3 grid(steps_in(w.n_outputs, block::OUTPUTS), p->n_rows / block::ROWS);
    return launch(p->device, short_product<Product>, {grid, WARPS * 32, block::shared_bytes(w.n_inputs)}, err, *p, in,
                  w);
}

} // namespace

bool short_supports(const gpu_device *device, const gpu_shape *shape)
{
    int widest_added = max_size(shape->ffn, shape->mixed_width);
    return block_product<swiglu_product>::shared_bytes(shape->hidden) <= device->max_shared_bytes &&
           block_product<add_product>::shared_bytes(widest_added) <= device->max_shared_bytes;
}

scrim_status short_project_qkv(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    return multiply<qkv_product>(p, p->h, w->qkv, err);
}

scrim_status short_swiglu(const gpu_pass *p, gpu_matrix gate_up, scrim_error *err)
{
    return multiply<swiglu_product>(p, p->h, gate_up, err);
}

scrim_status short_project_add(const gpu_pass *p, const gpu_half *in, gpu_matrix w, scrim_error *err)
{
    return multiply<add_product>(p, in, w, err);
}
