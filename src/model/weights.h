/* Finds the network's tensors in a file, under the names that its layout gives them. They point into its bytes. */
#ifndef SCRIM_MODEL_WEIGHTS_H
#define SCRIM_MODEL_WEIGHTS_H

#include "model/config.h"
#include "model/safetensors.h"

/* Each fills all of `out` but its heads. The list of layers is made in `memory`. */
MUST_USE scrim_status weights_from_safetensors(qwen3_weights *out, arena *memory, const safetensors *file,
                                               const checkpoint_config *config, scrim_error *err);
MUST_USE scrim_status weights_from_gguf(qwen3_weights *out, arena *memory, const gguf *file,
                                        const checkpoint_config *config, scrim_error *err);

/* A checkpoint keeps the decoder's biases beside its heads; they replace those of `config`. */
MUST_USE scrim_status weights_find_heads(head_weights *out, checkpoint_config *config, const safetensors *file,
                                         scrim_error *err);

#endif
