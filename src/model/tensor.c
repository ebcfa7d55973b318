#include "model/tensor.h"

#include <math.h>
#include <stdint.h>

enum { Q8_0_BLOCK_BYTES = 2 + Q8_0_BLOCK };

static size_t row_bytes(tensor t)
{
    if (t.type == TENSOR_Q8_0) {
        return t.n_columns / Q8_0_BLOCK * Q8_0_BLOCK_BYTES;
    }
    return t.n_columns * (t.type == TENSOR_F32 ? 4 : 2);
}

str tensor_bytes(tensor t)
{
    return (str){t.data, t.n_rows * row_bytes(t)};
}

static float from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float from_f16(uint16_t half)
{
    uint32_t magnitude = half & 0x7FFFU;
    /* The product moves the exponent's bias from 15 to 127, and gets subnormals right too. */
    float value = magnitude >= 0x7C00 ? NAN : from_bits(magnitude << 13) * 0x1p112F;
    return half & 0x8000 ? -value : value;
}

static uint16_t half_at(const char *bytes, size_t index)
{
    uint16_t half;
    memcpy(&half, bytes + index * sizeof half, sizeof half);
    return half;
}

static void widen_block(float *out, const char *block)
{
    float scale = from_f16(half_at(block, 0));
    const int8_t *values = (const int8_t *)block + 2;
    for (size_t i = 0; i < Q8_0_BLOCK; i++) {
        out[i] = scale * (float)values[i];
    }
}

void tensor_row(float *out, tensor t, size_t row)
{
    const char *bytes = (const char *)t.data + row * row_bytes(t);
    switch (t.type) {
    case TENSOR_F32:
        memcpy(out, bytes, t.n_columns * sizeof *out);
        break;
    case TENSOR_BF16:
        for (size_t i = 0; i < t.n_columns; i++) {
            out[i] = from_bits((uint32_t)half_at(bytes, i) << 16);
        }
        break;
    case TENSOR_F16:
        for (size_t i = 0; i < t.n_columns; i++) {
            out[i] = from_f16(half_at(bytes, i));
        }
        break;
    case TENSOR_Q8_0:
        for (size_t block = 0; block < t.n_columns / Q8_0_BLOCK; block++) {
            widen_block(out + block * Q8_0_BLOCK, bytes + block * Q8_0_BLOCK_BYTES);
        }
        break;
    }
}

const float *tensor_vector(arena *memory, tensor t)
{
    float *values = t.data != NULL ? arena_array(memory, t.n_columns, sizeof *values) : NULL;
    if (values != NULL) {
        tensor_row(values, t, 0);
    }
    return values;
}
