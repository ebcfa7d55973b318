/* Projections of every token, in int8 or f32, on all threads. */
#ifndef SCRIM_MODEL_LINEAR_H
#define SCRIM_MODEL_LINEAR_H

#include "model/pass.h"
#include "model/tensor.h"

/* int8 if `packed` has values, else f32 from `plain`. */
typedef struct {
    i8_matrix packed;
    tensor plain;
    const float *bias; /* or NULL; padded like a row */
} projection;

/* An RMS norm on the way into a projection; a zeroed one does nothing. */
typedef struct {
    const float *weight;
    float eps;
} input_norm;

size_t linear_scratch_floats(size_t widest);

/* Takes `x` as the input of the projections that follow, which all have the precision and depth of `first`. */
void linear_input(const pass *p, rows x, input_norm norm, const projection *first);

void linear(const pass *p, rows out, const projection *w);
void linear_add(const pass *p, rows out, const projection *w);
void linear_gelu(const pass *p, rows out, const projection *w);
void linear_swiglu(const pass *p, rows out, const projection *gate, const projection *up);

#endif
