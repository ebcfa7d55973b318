/* AVX2 with FMA: tiles of 5 x 16 in int8 and 6 x 16 in f32 fill its 16 registers. */
#include <immintrin.h>

#define LANES 8
#define I8_TILE_ROWS 5
#define F32_TILE_ROWS 6
#include "kernels/vector/kernels.inc.h"

INLINE vec vec_max(vec a, vec b)
{
    return (vec)_mm256_max_ps((__m256)a, (__m256)b);
}

INLINE vec vec_permute(vec v, ivec from)
{
    return (vec)_mm256_permutevar8x32_ps((__m256)v, (__m256i)from);
}

INLINE void ivec_store_bytes(uint8_t *out, ivec v)
{
    __m128i halves = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
    __m128i bytes = _mm_packus_epi16(halves, halves);
    memcpy(out, &bytes, LANES);
}

/* vpmaddubsw saturates at 16 bits, which 255 times a bounded pair of weights stays within. */
INLINE ivec ivec_dot4(ivec sums, ivec a, ivec w)
{
    return sums + (ivec)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)a, (__m256i)w), _mm256_set1_epi16(1));
}

const kernel_set kernels_avx2 = {.name = "avx2", .needs = CPU_AVX2, .bound_pairs = true, VECTOR_KERNELS};
