#include "model/config.h"

#include <jansson.h>

enum { CONFIG_MAX_BYTES = 1 << 20 };

/* The limits lie far above PII-Tracer's sizes. They keep every product of two from overflowing, and a small file with
 * very wide rows from taking all memory. */
static const struct {
    const char *key;
    size_t offset;
    json_int_t most;
} sizes[] = {
    {"num_hidden_layers", offsetof(qwen3_shape, n_layers), 512},
    {"vocab_size", offsetof(qwen3_shape, vocabulary), 1 << 24},
    {"hidden_size", offsetof(qwen3_shape, hidden), 1 << 15},
    {"intermediate_size", offsetof(qwen3_shape, ffn), 1 << 15},
    {"num_attention_heads", offsetof(qwen3_shape, n_heads), 128},
    {"num_key_value_heads", offsetof(qwen3_shape, n_kv_heads), 128},
    {"head_dim", offsetof(qwen3_shape, head_dim), 256},
};

/* Features of these networks that PII-Tracer does not use. */
static const char *const must_be_off[] = {"attention_bias", "mlp_bias", "use_sliding_window", "rope_scaling",
                                          "rope_interleaved"};

static bool string_is(const json_t *object, const char *key, const char *expected)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value != NULL && strcmp(value, expected) == 0;
}

static scrim_status read_sizes(qwen3_shape *shape, const json_t *backbone, const char *name, scrim_error *err)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        json_int_t value = json_integer_value(json_object_get(backbone, sizes[i].key));
        if (value < 1 || value > sizes[i].most) {
            return error_set(err, SCRIM_ERR_MODEL, "%s: backbone.%s must be a whole number from 1 to %lld", name,
                             sizes[i].key, (long long)sizes[i].most);
        }
        memcpy((char *)shape + sizes[i].offset, &(size_t){(size_t)value}, sizeof(size_t));
    }
    if (shape->head_dim % 2 != 0 || shape->n_heads % shape->n_kv_heads != 0) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "%s: head_dim must be even, and num_key_value_heads must divide num_attention_heads", name);
    }
    return SCRIM_OK;
}

static scrim_status read_constants(qwen3_shape *shape, const json_t *backbone, const char *name, scrim_error *err)
{
    const json_t *rope = json_object_get(backbone, "rope_parameters");
    shape->rope_theta = json_number_value(json_object_get(rope, "rope_theta"));
    if (shape->rope_theta < 1 || !string_is(rope, "rope_type", "default")) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "%s: backbone.rope_parameters needs a rope_theta and the default rope_type", name);
    }
    double eps = json_number_value(json_object_get(backbone, "rms_norm_eps"));
    if (eps < 1e-30 || eps > 1) {
        return error_set(err, SCRIM_ERR_MODEL, "%s: backbone.rms_norm_eps must be a small positive number", name);
    }
    shape->norm_eps = (float)eps;
    return SCRIM_OK;
}

/* The second name here, and the second key below, are those of PII-Tracer's older revisions. */
static bool is_qwen3(const json_t *backbone)
{
    return string_is(backbone, "model_type", "qwen3") || string_is(backbone, "model_type", "bidirectional_pplx_qwen3");
}

static bool is_bidirectional(const json_t *backbone)
{
    return json_is_false(json_object_get(backbone, "is_causal")) ||
           json_is_true(json_object_get(backbone, "use_bidirectional_attention"));
}

static scrim_status check_network(const json_t *backbone, const char *name, scrim_error *err)
{
    if (!is_qwen3(backbone) && !string_is(backbone, "model_type", "llama")) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is not PII-Tracer's: it has no backbone of model_type qwen3", name);
    }
    if (!is_bidirectional(backbone)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s describes a causal backbone; PII-Tracer's has is_causal false",
                         name);
    }
    if (!string_is(backbone, "hidden_act", "silu")) {
        return error_set(err, SCRIM_ERR_MODEL, "%s: backbone.hidden_act must be silu", name);
    }
    for (size_t i = 0; i < COUNT(must_be_off); i++) {
        const json_t *value = json_object_get(backbone, must_be_off[i]);
        if (value != NULL && !json_is_false(value) && !json_is_null(value)) {
            return error_set(err, SCRIM_ERR_MODEL, "%s sets backbone.%s, which Scrim does not run", name,
                             must_be_off[i]);
        }
    }
    return SCRIM_OK;
}

scrim_status config_parse(checkpoint_config *out, str json, const char *name, scrim_error *err)
{
    json_auto_t *root = json.len <= CONFIG_MAX_BYTES ? json_loadb(json.ptr, json.len, 0, NULL) : NULL;
    if (root == NULL) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is cut short or is not JSON; download it again", name);
    }
    const json_t *backbone = json_object_get(root, "backbone");
    TRY(check_network(backbone, name, err));
    TRY(read_sizes(&out->shape, backbone, name, err));
    TRY(read_constants(&out->shape, backbone, name, err));
    out->has_head_norms = is_qwen3(backbone);
    return SCRIM_OK;
}
