/* A borrowed vector or row-major matrix of floats, as a model file stores it. */
#ifndef SCRIM_MODEL_TENSOR_H
#define SCRIM_MODEL_TENSOR_H

#include "base/arena.h"
#include "base/str.h"

/* Q8_0 cuts a row into blocks, each an F16 scale and then that many signed bytes. */
typedef enum { TENSOR_F32, TENSOR_BF16, TENSOR_F16, TENSOR_Q8_0 } tensor_type;
enum { Q8_0_BLOCK = 32 };

typedef struct {
    const void *data; /* of any alignment; NULL for a tensor that the model does not have */
    tensor_type type;
    size_t n_rows; /* 1 for a vector */
    size_t n_columns;
} tensor;

str tensor_bytes(tensor t);

/* Writes the n_columns values of one row. */
void tensor_row(float *out, tensor t, size_t row);

/* A vector's values in `memory`; NULL for an absent tensor, or if the arena fails. */
const float *tensor_vector(arena *memory, tensor t);

#endif
