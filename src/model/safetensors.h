/* Tensors of a safetensors file, used where they lie. The file may be hostile. */
#ifndef SCRIM_MODEL_SAFETENSORS_H
#define SCRIM_MODEL_SAFETENSORS_H

#include "base/error.h"
#include "model/tensor.h"

#include <jansson.h>

typedef struct {
    json_t *header;
    str data;
    const char *name; /* stands for the file in messages */
} safetensors;

/* Borrows `bytes` and `name`. Tensors point into `bytes`, and outlive the safetensors. */
MUST_USE scrim_status safetensors_open(safetensors *out, str bytes, const char *name, scrim_error *err);
void safetensors_close(safetensors *file);

bool safetensors_has(const safetensors *file, const char *name);

/* An entry of the metadata, or NULL. */
const char *safetensors_metadata(const safetensors *file, const char *key);

/* One axis of a tensor's shape, or 0 if there is none. */
size_t safetensors_axis(const safetensors *file, const char *name, size_t axis);

/* A matrix of floats of exactly that shape; a vector has one row. */
MUST_USE scrim_status safetensors_tensor(const safetensors *file, tensor *out, const char *name, size_t n_rows,
                                         size_t n_columns, scrim_error *err);

/* Exactly `count` values of that type, such as "I8", in any shape, and aligned for the type. */
MUST_USE scrim_status safetensors_array(const safetensors *file, const void **out, const char *name, const char *dtype,
                                        size_t count, scrim_error *err);

#endif
