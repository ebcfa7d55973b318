/* Products by a group of four warps on Hopper: 64 rows and 16 inputs at a time, added to a fragment in each warp.
 * They run in the background, between begin_products() and wait_for_products(). */
#ifndef SCRIM_MODEL_CUDA_HOPPER_MMA_CUH
#define SCRIM_MODEL_CUDA_HOPPER_MMA_CUH

#include "model/cuda/hopper.cuh"

/* Names the part of a panel that begins at `start`. An operand wider than a panel goes on `panel_bytes` further. */
__device__ inline uint64_t describe(const gpu_half *start, uint64_t panel_bytes = 16)
{
    constexpr uint64_t SWIZZLED_128 = 1ULL << 62;
    return SWIZZLED_128 | uint64_t(SWIZZLE_BYTES / 16) << 32 | panel_bytes / 16 << 16 |
           (shared_address(start) & 0x3FFFF) / 16;
}

/* Moves such a name on by so many values. */
__device__ inline uint64_t advance(uint64_t operand, int n_values)
{
    return (operand & 0xFFFFFFFF00000000) | (uint32_t(operand) + n_values / 8);
}

/* Stops the compiler from moving a use of these registers across this point: it cannot see the tensor cores' use. */
template <int N> __device__ inline void pin(float (&fragment)[N])
{
#pragma unroll
    for (int i = 0; i < N; i++) {
        asm volatile("" : "+f"(fragment[i])::"memory");
    }
}

template <int N> __device__ inline void pin(uint32_t (&operand)[N])
{
#pragma unroll
    for (int i = 0; i < N; i++) {
        asm volatile("" : "+r"(operand[i])::"memory");
    }
}

__device__ inline void begin_products()
{
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/* Closes a batch of products. */
__device__ inline void end_products()
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* Until no more than the last PENDING batches are running. */
template <int PENDING> __device__ inline void wait_for_products()
{
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

/* The instruction names every register of its fragment. */
#define SUMS_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(d, i) SUMS_4(d, i), SUMS_4(d, i + 4), SUMS_4(d, i + 8), SUMS_4(d, i + 12)
#define SUMS_32(d, i) SUMS_16(d, i), SUMS_16(d, i + 16)
#define NAMES_32                                                                                                       \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,"       \
    "%29,%30,%31"
#define NAMES_64                                                                                                       \
    NAMES_32                                                                                                           \
    ","                                                                                                                \
    "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,"     \
    "%59,%60,%61,%62,%63"
#define NAMES_96                                                                                                       \
    NAMES_64                                                                                                           \
    ","                                                                                                                \
    "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,"     \
    "%91,%92,%93,%94,%95"
#define PRODUCT(columns) "wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32.f16.f16 "

/* Both operands are in panels, with a row for each row and for each column of the result. */
__device__ inline void group_multiply_add(float (&d)[32], uint64_t a, uint64_t b)
{
    asm volatile(PRODUCT(64) "{" NAMES_32 "}, %32, %33, 1, 1, 1, 0, 0;" : SUMS_32(d, 0) : "l"(a), "l"(b));
}

__device__ inline void group_multiply_add(float (&d)[64], uint64_t a, uint64_t b)
{
    asm volatile(PRODUCT(128) "{" NAMES_64 "}, %64, %65, 1, 1, 1, 0, 0;"
                 : SUMS_32(d, 0), SUMS_32(d, 32)
                 : "l"(a), "l"(b));
}

__device__ inline void group_multiply_add(float (&d)[96], uint64_t a, uint64_t b)
{
    asm volatile(PRODUCT(192) "{" NAMES_96 "}, %96, %97, 1, 1, 1, 0, 0;"
                 : SUMS_32(d, 0), SUMS_32(d, 32), SUMS_32(d, 64)
                 : "l"(a), "l"(b));
}

/* The left operand is in registers. With BY_INPUT, the right one has a row for each input. */
template <bool ADDS, bool BY_INPUT> __device__ inline void group_multiply(float (&d)[64], const uint32_t *a, uint64_t b)
{
    asm volatile(PRODUCT(128) "{" NAMES_64 "}, {%64,%65,%66,%67}, %68, %69, 1, 1, %70;"
                 : SUMS_32(d, 0), SUMS_32(d, 32)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(int(ADDS)), "n"(int(BY_INPUT)));
}

#endif
