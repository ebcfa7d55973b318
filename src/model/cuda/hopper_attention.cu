/* Attention on Hopper. One block stays on each multiprocessor and takes job after job: one head of one tile of queries.
 *
 * A computing group starts the scores of the next keys together with the mix of the last values, and does its softmax
 * while the other group has the tensor cores. That rhythm carries on from one job into the next. */
#include "model/cuda/hopper_mma.cuh"
#include "model/cuda/softmax.cuh"

namespace
{

constexpr int HEAD_DIM = 128, KEYS = 128;
constexpr unsigned STAGES = 2;
static_assert(HOPPER_TILE_QUERIES == KEYS && HOPPER_TILE_QUERIES == 2 * GROUP_ROWS);

using softmax = running_softmax<KEYS, HEAD_DIM>;

/* A ring of tiles of q, k or v. */
struct stream {
    panel<KEYS> tiles[STAGES][HEAD_DIM / PANEL_COLUMNS];
    ring<STAGES> queue;

    __device__ void fetch(unsigned item, const CUtensorMap &qkv, int row, int column)
    {
        auto &tile = tiles[item % STAGES];
        barrier &done = queue.begin_filling(item, sizeof tile);
        copy_panel(&tile[0], qkv, row, column, done);
        copy_panel(&tile[1], qkv, row, column + PANEL_COLUMNS, done);
    }
};

struct shared {
    stream q, k, v;
};

struct job {
    gpu_query_tile tile; /* of length 0 past this block's last job */
    int head;

    __device__ job(const gpu_pass &p, int n)
    {
        unsigned index = blockIdx.x + n * gridDim.x;
        head = index % p.shape.n_heads;
        index /= p.shape.n_heads;
        tile = index < p.n_rows ? p.tiles[index] : gpu_query_tile{};
    }

    /* Keys are met from the last tile to the first, so that only a job's first step has any to leave out. */
    __device__ int last_keys() const
    {
        return (tile.len - 1) / KEYS * KEYS;
    }
};

__device__ void fetch_jobs(const gpu_pass &p, shared &s, const CUtensorMap &qkv)
{
    unsigned item = 0;
    for (int n = 0;; n++) {
        job j(p, n);
        if (j.tile.len == 0) {
            return;
        }
        int keys = key_column(p.shape, j.head), values = value_column(p.shape, j.head);
        s.q.fetch(n, qkv, j.tile.start + j.tile.first, j.head * HEAD_DIM);
        for (int row = j.tile.start + j.last_keys(); row >= j.tile.start; row -= KEYS, item++) {
            s.k.fetch(item, qkv, row, keys);
            s.v.fetch(item, qkv, row, values);
        }
    }
}

struct computing_group {
    shared &s;
    int group;
    int offset = group * GROUP_ROWS + warp_in_group() * 16; /* of this warp's queries in their tile */
    unsigned item = 0;                                      /* the tile of keys that is scored next */
    uint32_t queries[HEAD_DIM / 4];
    uint32_t weights[KEYS / 4];
    float scores[KEYS / 2];
    float mixed[HEAD_DIM / 2];
    softmax running;

    __device__ void load_queries(int n)
    {
        s.q.queue.wait_for_item(n);
        int row = offset + lane() % 16;
#pragma unroll
        for (int d = 0; d < HEAD_DIM; d += 16) {
            int piece = (d % PANEL_COLUMNS / 8 + lane() / 16) ^ (row % 8); /* the swizzle */
            load_matrices(queries + d / 4, &s.q.tiles[n % STAGES][d / PANEL_COLUMNS].rows[row][piece * 8]);
        }
    }

    __device__ void start_scores()
    {
        uint64_t keys = describe(s.k.tiles[item % STAGES][0].rows[0]);
        s.k.queue.wait_for_item(item);
        wait_for_turn(group);
        pin(scores);
        begin_products();
        group_multiply<false, false>(scores, queries, keys);
#pragma unroll
        for (int d = 16; d < HEAD_DIM; d += 16) {
            int start = d / PANEL_COLUMNS * KEYS * PANEL_COLUMNS + d % PANEL_COLUMNS;
            group_multiply<true, false>(scores, queries + d / 4, advance(keys, start));
        }
        end_products();
    }

    template <int PENDING> __device__ void finish_scores()
    {
        end_turn(group);
        wait_for_products<PENDING>();
        pin(scores);
        s.k.queue.release(item);
    }

    __device__ void start_mix()
    {
        uint64_t values = describe(s.v.tiles[(item - 1) % STAGES][0].rows[0], sizeof(panel<KEYS>));
        s.v.queue.wait_for_item(item - 1);
        begin_products();
#pragma unroll
        for (int key = 0; key < KEYS; key += 16) {
            group_multiply<true, true>(mixed, weights + key / 4, advance(values, key * PANEL_COLUMNS));
        }
        end_products();
    }

    __device__ void finish_mix()
    {
        /* This passes at once, but it is a loop: without one here, the compiler waits first and does the softmax after.
         */
        s.v.queue.wait_for_item(item - 1);
        wait_for_products<0>();
        pin(mixed);
        pin(weights);
        s.v.queue.release(item - 1);
    }

    __device__ void end_step()
    {
        softmax::narrow(weights, scores);
        pin(weights);
        pin(mixed);
        item++;
    }

    __device__ void begin_softmax(const job &j, int n)
    {
        s.q.queue.release(n);
        running = softmax();
        softmax::keep_first_keys(scores, j.tile.len - j.last_keys());
        running.weigh(scores);
    }

    __device__ void clear_mix()
    {
#pragma unroll
        for (int i = 0; i < HEAD_DIM / 2; i++) {
            mixed[i] = 0;
        }
    }

    __device__ void first_step(const job &j)
    {
        load_queries(0);
        start_scores();
        finish_scores<0>();
        begin_softmax(j, 0);
        clear_mix();
        end_step();
    }

    __device__ void step_within_job()
    {
        start_scores();
        start_mix();
        finish_scores<1>();
        running.weigh(scores);
        finish_mix();
        running.fade(mixed);
        end_step();
    }

    __device__ void step_between_jobs(const gpu_pass &p, const job &old, const job &next, int n)
    {
        softmax ended = running;
        load_queries(n);
        start_scores();
        start_mix();
        finish_scores<1>();
        begin_softmax(next, n);
        finish_mix();
        ended.store(p, mixed, old.tile, offset, old.head);
        clear_mix();
        end_step();
    }

    __device__ void run(const gpu_pass &p)
    {
        job current(p, 0);
        if (current.tile.len == 0) {
            return;
        }
        if (group == 1) {
            end_turn(group);
        }
        first_step(current);
        for (int n = 1;; n++) {
            job next(p, n);
#pragma unroll 1
            for (int keys = current.last_keys(); keys > 0; keys -= KEYS) {
                step_within_job();
            }
            if (next.tile.len == 0) {
                break;
            }
            step_between_jobs(p, current, next, n);
            current = next;
        }
        start_mix();
        finish_mix();
        running.store(p, mixed, current.tile, offset, current.head);
        if (group == 0) {
            wait_for_turn(group); /* takes back the last turn that the other passed on */
        }
    }
};

__global__ __launch_bounds__(BLOCK_THREADS, 1) void attention(const __grid_constant__ gpu_pass p,
                                                              const __grid_constant__ CUtensorMap qkv)
{
    extern __shared__ __align__(SWIZZLE_BYTES) char memory[];
    shared &s = *reinterpret_cast<shared *>(memory);
    let_next_kernel_start();
    if (threadIdx.x == 0) {
        prefetch_map(qkv);
        s.q.queue.init(2 * GROUP_WARPS);
        s.k.queue.init(2 * GROUP_WARPS);
        s.v.queue.init(2 * GROUP_WARPS);
    }
    publish_barriers(false);
    wait_for_earlier_kernels();

    int group = group_number();
    if (group == 0) {
        give_up_registers();
        if (threadIdx.x == 0) {
            fetch_jobs(p, s, qkv);
        }
    } else {
        take_registers();
        computing_group{s, group - 1}.run(p);
    }
}

} // namespace

scrim_status hopper_attention(const gpu_pass *p, const gpu_layer *, scrim_error *err)
{
    CUtensorMap qkv;
    TRY(map_matrix(&qkv, p->qkv, p->n_rows, p->shape.qkv_width, KEYS, err));
    launch_shape shape = {dim3(p->device.n_multiprocessors), BLOCK_THREADS, sizeof(shared)};
    return launch(p->device, attention, shape, err, *p, qkv);
}
