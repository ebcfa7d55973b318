/* The check that stands between a GPU and its first text. */
#ifndef SCRIM_MODEL_CUDA_SELF_CHECK_H
#define SCRIM_MODEL_CUDA_SELF_CHECK_H

#include "model/encoder.h"

/* Fails with SCRIM_ERR_DEVICE unless `gpu` gives nearly what `reference` does for a short input. */
MUST_USE scrim_status gpu_self_check(encoder *gpu, encoder *reference, size_t vocabulary, scrim_error *err);

#endif
