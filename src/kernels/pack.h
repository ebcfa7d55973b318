/* Between rows of f32 weights and an i8_matrix. */
#ifndef SCRIM_KERNELS_PACK_H
#define SCRIM_KERNELS_PACK_H

#include "kernels/kernels.h"

/* A matrix that lies in one piece of memory: its values, then its scales, then its offsets. */
typedef struct {
    size_t n_outputs; /* a multiple of COLUMN_STEP */
    size_t depth;
    size_t block;
} i8_layout;

/* A multiple of 64. */
size_t i8_layout_bytes(i8_layout layout);
i8_matrix i8_matrix_at(const char *memory, i8_layout layout);

/* Quantises the `depth` weights of one output, which it overwrites. Threads may pack different outputs at once. */
void i8_pack_row(char *memory, i8_layout layout, size_t output, float *weights, const kernel_set *kernels);

/* The weights that one output stands for, with the rotation undone. */
void i8_unpack_row(float *out, const i8_matrix *w, size_t output, const kernel_set *kernels);

#endif
