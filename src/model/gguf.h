/* Settings and tensors of a GGUF file of version 2 or 3, used where they lie. The file may be hostile. */
#ifndef SCRIM_MODEL_GGUF_H
#define SCRIM_MODEL_GGUF_H

#include "base/buf.h"
#include "model/tensor.h"

#include <jansson.h>

typedef struct {
    json_t *settings; /* an object of its numbers, truth values and short strings; any other value is an empty array */
    buf entries;      /* one for each tensor */
    str data;
    const char *name; /* stands for the file in messages */
} gguf;

/* `file` starts zeroed, and is closed also after a failure. It borrows `bytes` and `name`. Tensors point into `bytes`,
 * and outlive the gguf. One of a type that the engine does not read fails the whole file. */
MUST_USE scrim_status gguf_open(gguf *file, str bytes, const char *name, scrim_error *err);
void gguf_close(gguf *file);

size_t gguf_tensor_count(const gguf *file);

/* With NULL for data if there is none. */
tensor gguf_tensor(const gguf *file, const char *name);

#endif
