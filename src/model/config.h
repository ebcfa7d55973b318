/* A checkpoint's config.json, which may be hostile. */
#ifndef SCRIM_MODEL_CONFIG_H
#define SCRIM_MODEL_CONFIG_H

#include "base/error.h"
#include "model/qwen3_weights.h"

typedef struct {
    qwen3_shape shape;
    bool has_head_norms;
} checkpoint_config;

/* Refuses any network that the engine would run wrongly. `name` stands for the file in messages. */
MUST_USE scrim_status config_parse(checkpoint_config *out, str json, const char *name, scrim_error *err);

#endif
