/* Products on Hopper, with the work between them done on their sums before those leave the registers.
 *
 * One block stays on each multiprocessor and takes tile after tile. Two blocks may form a cluster: they take tiles one
 * above the other, and each fetches half of the weights for both. */
#include "model/cuda/hopper_products.cuh"

#include "model/cuda/hopper_mma.cuh"

namespace
{

constexpr int MAX_SHARED_BYTES = 227 * 1024;

/* A computing group holds RUNS fragments of GROUP_ROWS x COLUMNS. With TURNS each group has a tile of its own, and one
 * finishes its tile while the other multiplies. Without, they share one tile of twice the height. */
template <int RUNS_, int COLUMNS_, bool TURNS_> struct tiling {
    static constexpr int RUNS = RUNS_, COLUMNS = COLUMNS_;
    static constexpr bool TURNS = TURNS_;
    static constexpr int GROUPS = TURNS ? 1 : 2;
    static constexpr int ROWS = GROUPS * RUNS * GROUP_ROWS;

    struct stage {
        panel<ROWS> inputs;
        panel<COLUMNS> weights;
    };
    static constexpr unsigned STAGES = (MAX_SHARED_BYTES - SWIZZLE_BYTES) / sizeof(stage);
    struct shared {
        stage stages[STAGES];
        ring<STAGES> queue;
    };
};

struct operands {
    CUtensorMap inputs, weights;
    gpu_matrix matrix;
    const float *head_norms;
    int cluster_blocks;
    int n_tiles; /* a cluster's two count as one */
};

/* The tiles of this block. Neighbours in time share their rows, so the input is read from memory once. */
template <typename Tiling> struct schedule {
    const operands &in;
    int rank = blockIdx.x & (in.cluster_blocks - 1);
    int first = blockIdx.x >> (in.cluster_blocks - 1), stride = gridDim.x >> (in.cluster_blocks - 1);
    int n_steps = in.matrix.n_inputs / PANEL_COLUMNS;

    __device__ bool has(int n) const
    {
        return first + n * stride < in.n_tiles;
    }

    __device__ int2 corner(int n) const
    {
        unsigned tile = first + n * stride, across = in.matrix.n_outputs / Tiling::COLUMNS;
        return {int(tile % across * Tiling::COLUMNS), int((tile / across * in.cluster_blocks + rank) * Tiling::ROWS)};
    }
};

template <typename Tiling> __device__ void fetch_tiles(typename Tiling::shared &s, const operands &in)
{
    schedule<Tiling> tiles{in};
    unsigned item = 0;
    for (int n = 0; tiles.has(n); n++) {
        int2 corner = tiles.corner(n);
        for (int input = 0; input < in.matrix.n_inputs; input += PANEL_COLUMNS, item++) {
            auto &stage = s.stages[item % Tiling::STAGES];
            barrier &done = s.queue.begin_filling(item, sizeof stage);
            copy_panel(&stage.inputs, in.inputs, corner.y, input, done);
            if (in.cluster_blocks == 1) {
                copy_panel(&stage.weights, in.weights, corner.x, input, done);
            } else {
                int share = tiles.rank * Tiling::COLUMNS / 2;
                copy_panel_to_both(stage.weights.rows[share], in.weights, corner.x + share, input, done);
            }
        }
    }
    /* The block must outlive the other's last signals to it. */
    for (unsigned i = 0; in.cluster_blocks > 1 && i < Tiling::STAGES; i++) {
        s.queue.wait_for_room(item + i);
    }
}

template <typename Tiling> using fragments = float[Tiling::RUNS][Tiling::COLUMNS / 2];

template <typename Tiling>
__device__ void start_stage(fragments<Tiling> &sums, const typename Tiling::stage &stage, int first_row)
{
    uint64_t inputs = describe(stage.inputs.rows[first_row]), weights = describe(stage.weights.rows[0]);
    begin_products();
#pragma unroll
    for (int input = 0; input < PANEL_COLUMNS; input += 16) {
#pragma unroll
        for (int run = 0; run < Tiling::RUNS; run++) {
            group_multiply_add(sums[run], advance(inputs, run * GROUP_ROWS * PANEL_COLUMNS + input),
                               advance(weights, input));
        }
    }
    end_products();
}

template <typename Tiling> __device__ void pin_all(fragments<Tiling> &sums)
{
#pragma unroll
    for (int run = 0; run < Tiling::RUNS; run++) {
        pin(sums[run]);
    }
}

/* Adds the product of this block's tile number n to `sums`. */
template <typename Tiling>
__device__ void multiply_tile(fragments<Tiling> &sums, typename Tiling::shared &s, const schedule<Tiling> &tiles, int n,
                              int group, int first_row)
{
    pin_all<Tiling>(sums);
    if (Tiling::TURNS && n > 0) {
        wait_for_turn(group);
    }
    unsigned first = n * tiles.n_steps, end = first + tiles.n_steps;
#pragma unroll 1
    for (unsigned item = first; item < end; item++) {
        s.queue.wait_for_item(item);
        start_stage<Tiling>(sums, s.stages[item % Tiling::STAGES], first_row);
        wait_for_products<1>();
        if (item > first) {
            s.queue.release_in_cluster(item - 1, tiles.in.cluster_blocks);
        }
    }
    if (Tiling::TURNS && tiles.has(n + 1)) {
        end_turn(group);
    }
    wait_for_products<0>();
    s.queue.release_in_cluster(end - 1, tiles.in.cluster_blocks);
    pin_all<Tiling>(sums);
}

template <typename Product, typename Tiling>
__device__ void compute_tiles(const gpu_pass &p, typename Tiling::shared &s, const operands &in, int group)
{
    schedule<Tiling> tiles{in};
    int first_row = Tiling::TURNS ? 0 : group * Tiling::RUNS * GROUP_ROWS;
    for (int n = Tiling::TURNS ? group : 0; tiles.has(n); n += Tiling::TURNS ? 2 : 1) {
        int2 corner = tiles.corner(n);
        /* GPU_ROW_STEP keeps a warp's rows all inside the pass or all outside. */
        int row = corner.y + first_row + 16 * warp_in_group() + quad_row();
        fragments<Tiling> sums = {};
        Product products[Tiling::RUNS];
#pragma unroll
        for (int run = 0; run < Tiling::RUNS; run++) {
            products[run].begin(p, sums[run], min(row + run * GROUP_ROWS, p.n_rows - 16 + quad_row()), corner.x);
        }
        multiply_tile<Tiling>(sums, s, tiles, n, group, first_row);
#pragma unroll
        for (int run = 0; run < Tiling::RUNS; run++) {
            if (__all_sync(WHOLE_WARP, row + run * GROUP_ROWS < p.n_rows)) {
                products[run].finish(p, sums[run], row + run * GROUP_ROWS, corner.x, in.head_norms);
            }
        }
    }
}

template <typename Product, typename Tiling>
__global__ __launch_bounds__(BLOCK_THREADS, 1) void hopper_product(const __grid_constant__ gpu_pass p,
                                                                   const __grid_constant__ operands in)
{
    extern __shared__ __align__(SWIZZLE_BYTES) char memory[];
    auto &s = *reinterpret_cast<typename Tiling::shared *>(memory);
    let_next_kernel_start();
    if (threadIdx.x == 0) {
        prefetch_map(in.inputs);
        prefetch_map(in.weights);
        s.queue.init(Tiling::GROUPS * GROUP_WARPS * in.cluster_blocks);
    }
    publish_barriers(in.cluster_blocks > 1);
    wait_for_earlier_kernels();

    int group = group_number();
    if (group == 0) {
        give_up_registers();
        if (threadIdx.x == 0) {
            fetch_tiles<Tiling>(s, in);
        } else if (warp_in_group() == 1) {
            prefetch_upcoming(in.matrix);
        }
    } else {
        take_registers();
        compute_tiles<Product, Tiling>(p, s, in, group - 1);
    }
}

struct request {
    const gpu_pass *p;
    const gpu_half *inputs;
    gpu_matrix matrix;
    const float *head_norms;
};

template <typename Tiling> int count_tiles(const request &r, int cluster_blocks)
{
    return steps_in(r.p->n_rows, cluster_blocks * Tiling::ROWS) * (r.matrix.n_outputs / Tiling::COLUMNS);
}

template <typename Product, typename Tiling>
scrim_status launch_tiles(const request &r, int cluster_blocks, scrim_error *err)
{
    const gpu_matrix &w = r.matrix;
    operands in = {{}, {}, w, r.head_norms, cluster_blocks, count_tiles<Tiling>(r, cluster_blocks)};
    TRY(map_matrix(&in.inputs, r.inputs, r.p->n_rows, w.n_inputs, Tiling::ROWS, err));
    TRY(map_matrix(&in.weights, w.data, w.n_outputs, w.n_inputs, Tiling::COLUMNS / cluster_blocks, err));
    int n_clusters = min_size(in.n_tiles, r.p->device.n_multiprocessors / cluster_blocks);
    launch_shape shape = {dim3(n_clusters * cluster_blocks), BLOCK_THREADS, sizeof(typename Tiling::shared),
                          cluster_blocks};
    return launch(r.p->device, hopper_product<Product, Tiling>, shape, err, *r.p, in);
}

using tiles_64x64 = tiling<1, 64, true>;
using tiles_64x128 = tiling<1, 128, true>;
using tiles_128x128 = tiling<1, 128, false>;
using tiles_128x192 = tiling<1, 192, false>;
using tiles_in_turns = tiling<2, 128, true>;

/* Takes the smallest tiles of which no multiprocessor gets two, or else the last kind, in clusters. */
template <typename Product, typename Tiling, typename... Larger>
scrim_status multiply(const request &r, scrim_error *err)
{
    if constexpr (sizeof...(Larger) == 0) {
        return launch_tiles<Product, Tiling>(r, 2, err);
    } else if (r.matrix.n_outputs % Tiling::COLUMNS == 0 &&
               count_tiles<Tiling>(r, 1) <= r.p->device.n_multiprocessors) {
        return launch_tiles<Product, Tiling>(r, 1, err);
    } else {
        return multiply<Product, Larger...>(r, err);
    }
}

} // namespace

bool hopper_supports(const gpu_device *device, const gpu_shape *shape)
{
    return device->capability == 90 && shape->head_dim == HOPPER_HEAD_DIM &&
           shape->hidden % tiles_in_turns::COLUMNS == 0;
}

scrim_status hopper_project_qkv(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    request r = {p, p->h, w->qkv, w->head_norms};
    return multiply<qkv_product, tiles_64x128, tiles_128x128, tiles_in_turns>(r, err);
}

scrim_status hopper_swiglu(const gpu_pass *p, gpu_matrix gate_up, scrim_error *err)
{
    request r = {p, p->h, gate_up, nullptr};
    return multiply<swiglu_product, tiles_64x128, tiles_128x128, tiles_128x192, tiles_in_turns>(r, err);
}

scrim_status hopper_project_add(const gpu_pass *p, const gpu_half *in, gpu_matrix w, scrim_error *err)
{
    request r = {p, in, w, nullptr};
    return multiply<add_product, tiles_64x64, tiles_64x128, tiles_128x128, tiles_in_turns>(r, err);
}
