/* A model's settings, from files that may be hostile. Any network that the engine would run wrongly is refused. */
#ifndef SCRIM_MODEL_CONFIG_H
#define SCRIM_MODEL_CONFIG_H

#include "model/gguf.h"
#include "model/layout.h"
#include "model/qwen3_weights.h"

typedef struct {
    layout_kind layout;
    qwen3_shape shape;
    bool has_head_norms;
    float begin_bias, end_bias; /* for the decoder */
} checkpoint_config;

/* From the config.json of a checkpoint or of the vLLM layout. `name` stands for the file in messages. */
MUST_USE scrim_status config_parse(checkpoint_config *out, str json, const char *name, scrim_error *err);

/* From the GGUF layout's pii_head_config.json. Of the shape it gives only `hidden`. */
MUST_USE scrim_status config_parse_heads(checkpoint_config *out, str json, const char *name, scrim_error *err);

/* Adds the backbone's shape to what config_parse_heads gave. */
MUST_USE scrim_status config_add_gguf(checkpoint_config *config, const gguf *file, scrim_error *err);

#endif
