#include "model/tensor.h"

#include <math.h>
#include <stdint.h>

static size_t value_bytes(tensor_type type)
{
    return type == TENSOR_F32 ? 4 : 2;
}

str tensor_bytes(tensor t)
{
    return (str){t.data, t.n_rows * t.n_columns * value_bytes(t.type)};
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

void tensor_row(float *out, tensor t, size_t row)
{
    const char *bytes = (const char *)t.data + row * t.n_columns * value_bytes(t.type);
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
