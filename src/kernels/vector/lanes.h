/* The kernels are written once, in this folder, over vectors of any width. An instruction set's file defines LANES,
 * I8_TILE_ROWS and F32_TILE_ROWS, includes kernels.inc.h, and then defines the four steps declared below. */
#ifndef SCRIM_KERNELS_VECTOR_LANES_H
#define SCRIM_KERNELS_VECTOR_LANES_H

#include "kernels/kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float vec __attribute__((vector_size(LANES * 4)));
typedef int32_t ivec __attribute__((vector_size(LANES * 4)));

/* Gives `b` where either is not a number. */
INLINE vec vec_max(vec a, vec b);
/* Lane i of the result is lane from[i] of `v`. */
INLINE vec vec_permute(vec v, ivec from);
/* Stores each lane, which is from 0 to 255, as a byte. */
INLINE void ivec_store_bytes(uint8_t *out, ivec v);
/* Adds to each lane the products of its four unsigned bytes of `a` with its four signed bytes of `w`. */
INLINE ivec ivec_dot4(ivec sums, ivec a, ivec w);

INLINE vec vec_load(const float *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE ivec ivec_load(const void *from)
{
    ivec v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vec_store(float *out, vec v)
{
    memcpy(out, &v, sizeof v);
}

INLINE vec vec_all(float value)
{
    return value - (vec){0};
}

INLINE ivec lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ivec_load(numbers);
}

/* Swaps the lanes that are `gap` apart. */
INLINE vec vec_swap(vec v, int gap)
{
    return vec_permute(v, lane_numbers() ^ gap);
}

INLINE float vec_sum(vec v)
{
    UNROLLED
    for (int gap = 1; gap < LANES; gap *= 2) {
        v += vec_swap(v, gap);
    }
    return v[0];
}

INLINE float vec_highest(vec v)
{
    UNROLLED
    for (int gap = 1; gap < LANES; gap *= 2) {
        v = vec_max(v, vec_swap(v, gap));
    }
    return v[0];
}

/* Adding this rounds a float to an integer, which is then in its low bits. */
#define ROUNDER 0x1.8p23F

/* Within 3e-7 of exp(x) between -60 and 60, and held there, so that later products meet no slow subnormal. */
INLINE vec vec_exp(vec x)
{
    x = -vec_max(vec_all(-60), -vec_max(vec_all(-60), x));
    vec rounded = x * 1.44269504F + ROUNDER;
    vec twos = rounded - ROUNDER;
    vec r = x - twos * 0.693359375F + twos * 2.12194440e-4F;
    vec series = 1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
    return series * (vec)((((ivec)(rounded + 127)) & 0xFF) << 23);
}

#endif
