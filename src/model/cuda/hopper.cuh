/* Hopper's own instructions: the copy engine, the barriers that it signals, and products by a group of four warps.
 *
 * A block has one group that only copies and two that only compute. Operands lie in shared memory as panels: rows of
 * PANEL_COLUMNS, which the copy engine swizzles as the tensor cores expect. */
#ifndef SCRIM_MODEL_CUDA_HOPPER_CUH
#define SCRIM_MODEL_CUDA_HOPPER_CUH

#include "model/cuda/launch.cuh"
#include "model/cuda/warp.cuh"

#include <cudaTypedefs.h>

constexpr int GROUP_THREADS = 128, GROUP_WARPS = 4, GROUP_ROWS = 64;
constexpr int BLOCK_THREADS = 3 * GROUP_THREADS;
constexpr int PANEL_COLUMNS = 64;
constexpr int SWIZZLE_BYTES = 1024; /* eight rows, after which the pattern repeats */

template <int ROWS> struct alignas(SWIZZLE_BYTES) panel {
    gpu_half rows[ROWS][PANEL_COLUMNS];
};

/* Describes a matrix to the copy engine, for panels of `panel_rows`. Rows past the last read as zeros. */
MUST_USE inline scrim_status map_matrix(CUtensorMap *out, const gpu_half *data, int n_rows, int n_columns,
                                        int panel_rows, scrim_error *err)
{
    /* Looked up, not linked, so that the program starts without a driver. */
    static const auto encode = [] {
        void *entry = nullptr;
        cudaError_t result =
            cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000, cudaEnableDefault);
        return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(result == cudaSuccess ? entry : nullptr);
    }();
    if (encode == nullptr) {
        return gpu_status(cudaErrorInsufficientDriver, err);
    }
    const cuuint64_t size[2] = {cuuint64_t(n_columns), cuuint64_t(n_rows)}, row_bytes = n_columns * sizeof *data;
    const cuuint32_t box[2] = {PANEL_COLUMNS, cuuint32_t(panel_rows)}, strides[2] = {1, 1};
    CUresult result = encode(out, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, const_cast<gpu_half *>(data), size, &row_bytes,
                             box, strides, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                             CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return gpu_status(result == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue, err);
}

/* ---- Roles ---- */

/* The shuffle tells the compiler that a warp agrees on it. */
__device__ inline int group_number()
{
    return __shfl_sync(WHOLE_WARP, threadIdx.x / GROUP_THREADS, 0);
}

__device__ inline int warp_in_group()
{
    return threadIdx.x / 32 % GROUP_WARPS;
}

__device__ inline void give_up_registers()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
}

__device__ inline void take_registers()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
}

/* The two computing groups, 0 and 1, take turns on the tensor cores. */
__device__ inline void wait_for_turn(int group)
{
    asm volatile("bar.sync %0, %1;" ::"r"(1 + group), "n"(2 * GROUP_THREADS) : "memory");
}

__device__ inline void end_turn(int group)
{
    asm volatile("bar.arrive %0, %1;" ::"r"(2 - group), "n"(2 * GROUP_THREADS) : "memory");
}

/* ---- Copies ---- */

struct barrier {
    uint64_t state;

    __device__ void init(int n_arrivals)
    {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(n_arrivals) : "memory");
    }

    __device__ void arrive()
    {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
    }

    /* At its twin in one block of the cluster. */
    __device__ void arrive_in(int block)
    {
        asm volatile("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
                     "mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(shared_address(this)),
                     "r"(block)
                     : "memory");
    }

    __device__ void arrive_expecting(int n_bytes)
    {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(n_bytes)
                     : "memory");
    }

    /* Until round number `round` is over. Round -1 always is. */
    __device__ void wait(int round)
    {
        asm volatile(
            "{ .reg .pred over; again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1; @!over bra again; }" ::"r"(
                shared_address(this)),
            "r"(round & 1)
            : "memory");
    }
};

/* Makes new barriers known to the copy engine and to the whole cluster. Every thread calls it. */
__device__ inline void publish_barriers(bool in_cluster)
{
    asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (in_cluster) {
        asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
    }
}

/* The barriers of a ring of buffers. Item number n passes through slot n % SLOTS. */
template <unsigned SLOTS> struct ring {
    barrier filled[SLOTS], emptied[SLOTS];

    __device__ void init(int n_reading_warps)
    {
        for (unsigned slot = 0; slot < SLOTS; slot++) {
            filled[slot].init(1);
            emptied[slot].init(n_reading_warps);
        }
    }

    __device__ void wait_for_room(unsigned n)
    {
        emptied[n % SLOTS].wait(n / SLOTS - 1);
    }

    /* Gives the barrier that the copies of item n must signal. */
    __device__ barrier &begin_filling(unsigned n, int n_bytes)
    {
        wait_for_room(n);
        filled[n % SLOTS].arrive_expecting(n_bytes);
        return filled[n % SLOTS];
    }

    __device__ void wait_for_item(unsigned n)
    {
        filled[n % SLOTS].wait(n / SLOTS);
    }

    /* Each reading warp calls it. */
    __device__ void release(unsigned n)
    {
        if (lane() == 0) {
            emptied[n % SLOTS].arrive();
        }
    }

    __device__ void release_in_cluster(unsigned n, int n_blocks)
    {
        if (lane() < n_blocks) {
            emptied[n % SLOTS].arrive_in(lane());
        }
    }
};

__device__ inline void prefetch_map(const CUtensorMap &map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

__device__ inline void copy_panel(void *out, const CUtensorMap &map, int row, int column, barrier &done)
{
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
            shared_address(out)),
        "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done))
        : "memory");
}

/* To the same place in both blocks of a cluster, for the price of one read. */
__device__ inline void copy_panel_to_both(void *out, const CUtensorMap &map, int row, int column, barrier &done)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(out)),
                 "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done)), "h"(uint16_t(3))
                 : "memory");
}

#endif
