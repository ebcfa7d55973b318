/* The bidirectional Qwen3 encoder on an NVIDIA GPU, Ampere or later. Built only with the CMake option SCRIM_CUDA. */
#ifndef SCRIM_MODEL_CUDA_CUDA_H
#define SCRIM_MODEL_CUDA_CUDA_H

#include "model/encoder.h"
#include "model/qwen3_weights.h"

/* Copies the weights to the current GPU, and takes all the memory that it will need. It then runs a short input there
 * and on `reference`, the f32 encoder of the same weights, and refuses if they disagree. It keeps neither argument.
 *
 * Every failure of the GPU, here or in a run, is SCRIM_ERR_DEVICE. So is a run whose numbers overflow 16 bits, after
 * which the encoder is still usable. */
MUST_USE scrim_status cuda_open(encoder **out, const qwen3_weights *weights, encoder *reference, scrim_error *err);

/* The same, but it uses the kernels for any GPU even on one that has faster ones of its own. */
MUST_USE scrim_status cuda_open_portable(encoder **out, const qwen3_weights *weights, encoder *reference,
                                         scrim_error *err);

#endif
