#include "model/weights.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

enum { NAME_BYTES = 128 };

typedef struct {
    const char *name, *gguf_name;
    tensor *out; /* NULL for one that this network must not have */
    size_t n_rows, n_columns;
} wanted_tensor;

typedef struct {
    const safetensors *plain; /* or NULL, for the next */
    const gguf *gguf;
    const char *name;
    size_t unclaimed_bytes;
    size_t n_found;
} source;

static const struct {
    const char *root, *layers;
} prefixes[] = {
    [LAYOUT_CHECKPOINT] = {"backbone.", "backbone.layers."},
    [LAYOUT_GGUF] = {"", "blk."},
    [LAYOUT_VLLM] = {"model.", "model.layers."},
};

static scrim_status find_in_gguf(const gguf *file, const wanted_tensor *w, const char *name, scrim_error *err)
{
    *w->out = gguf_tensor(file, name);
    if (w->out->data == NULL || w->out->n_rows != w->n_rows || w->out->n_columns != w->n_columns) {
        return error_set(err, SCRIM_ERR_MODEL, "%s does not match its own settings: it has no tensor %s of %zu x %zu",
                         file->name, name, w->n_rows, w->n_columns);
    }
    return SCRIM_OK;
}

static scrim_status find_tensor(source *s, const wanted_tensor *w, const char *name, scrim_error *err)
{
    TRY(s->plain != NULL ? safetensors_tensor(s->plain, w->out, name, w->n_rows, w->n_columns, err)
                         : find_in_gguf(s->gguf, w, name, err));
    str bytes = tensor_bytes(*w->out);
    /* A download that is stopped may leave a file of the full size with zeros in it, and that model would find nothing.
     * Norms are small, lie all through the file, and are never all zero. */
    if (strstr(name, "norm.") != NULL && sodium_is_zero((const unsigned char *)bytes.ptr, bytes.len)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is incomplete: %s is all zeros; download it again", s->name, name);
    }
    /* Tensors that share their bytes could make a small file ask for any amount of memory. */
    if (bytes.len > s->unclaimed_bytes) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is damaged: its tensors overlap; download it again", s->name);
    }
    s->unclaimed_bytes -= bytes.len;
    s->n_found++;
    return SCRIM_OK;
}

static scrim_status find_tensors(source *s, const char *prefix, const wanted_tensor *wanted, size_t n_wanted,
                                 scrim_error *err)
{
    for (const wanted_tensor *w = wanted; w < wanted + n_wanted; w++) {
        char name[NAME_BYTES];
        (void)snprintf(name, sizeof name, "%s%s.weight", prefix, s->plain != NULL ? w->name : w->gguf_name);
        if (w->out != NULL) {
            TRY(find_tensor(s, w, name, err));
        } else if (s->plain != NULL && safetensors_has(s->plain, name)) {
            return error_set(err, SCRIM_ERR_MODEL, "%s does not match its configuration, which has no place for %s",
                             s->name, name);
        }
    }
    return SCRIM_OK;
}

static scrim_status find_layer(source *from, qwen3_layer *l, size_t index, const checkpoint_config *config,
                               scrim_error *err)
{
    const qwen3_shape *s = &config->shape;
    const wanted_tensor wanted[] = {
        {"input_layernorm", "attn_norm", &l->attention_norm, 1, s->hidden},
        {"self_attn.q_proj", "attn_q", &l->q, s->n_heads * s->head_dim, s->hidden},
        {"self_attn.k_proj", "attn_k", &l->k, s->n_kv_heads * s->head_dim, s->hidden},
        {"self_attn.v_proj", "attn_v", &l->v, s->n_kv_heads * s->head_dim, s->hidden},
        {"self_attn.q_norm", "attn_q_norm", config->has_head_norms ? &l->q_norm : NULL, 1, s->head_dim},
        {"self_attn.k_norm", "attn_k_norm", config->has_head_norms ? &l->k_norm : NULL, 1, s->head_dim},
        {"self_attn.o_proj", "attn_output", &l->out, s->hidden, s->n_heads * s->head_dim},
        {"post_attention_layernorm", "ffn_norm", &l->mlp_norm, 1, s->hidden},
        {"mlp.gate_proj", "ffn_gate", &l->gate, s->ffn, s->hidden},
        {"mlp.up_proj", "ffn_up", &l->up, s->ffn, s->hidden},
        {"mlp.down_proj", "ffn_down", &l->down, s->hidden, s->ffn},
    };
    char prefix[NAME_BYTES / 2];
    (void)snprintf(prefix, sizeof prefix, "%s%zu.", prefixes[config->layout].layers, index);
    return find_tensors(from, prefix, wanted, COUNT(wanted), err);
}

static scrim_status find_backbone(source *from, qwen3_weights *w, arena *memory, const checkpoint_config *config,
                                  scrim_error *err)
{
    const qwen3_shape *s = &config->shape;
    qwen3_layer *layers = arena_array(memory, s->n_layers, sizeof *layers);
    if (layers == NULL) {
        return error_no_memory(err);
    }
    w->shape = *s;
    w->layers = layers;
    char one_layer_more[NAME_BYTES / 2];
    (void)snprintf(one_layer_more, sizeof one_layer_more, "layers.%zu.input_layernorm", s->n_layers);
    const wanted_tensor wanted[] = {
        {"embed_tokens", "token_embd", &w->embeddings, s->vocabulary, s->hidden},
        {"norm", "output_norm", &w->final_norm, 1, s->hidden},
        {one_layer_more, "", NULL, 0, 0},
    };
    TRY(find_tensors(from, prefixes[config->layout].root, wanted, COUNT(wanted), err));
    for (size_t i = 0; i < s->n_layers; i++) {
        TRY(find_layer(from, &layers[i], i, config, err));
    }
    return SCRIM_OK;
}

scrim_status weights_from_safetensors(qwen3_weights *out, arena *memory, const safetensors *file,
                                      const checkpoint_config *config, scrim_error *err)
{
    source from = {.plain = file, .name = file->name, .unclaimed_bytes = file->data.len};
    return find_backbone(&from, out, memory, config, err);
}

scrim_status weights_from_gguf(qwen3_weights *out, arena *memory, const gguf *file, const checkpoint_config *config,
                               scrim_error *err)
{
    source from = {.gguf = file, .name = file->name, .unclaimed_bytes = file->data.len};
    TRY(find_backbone(&from, out, memory, config, err));
    /* No setting announces a bias or the like: llama.cpp uses one if it is there. A language model's head is idle. */
    if (from.n_found + (gguf_tensor(file, "output.weight").data != NULL) != gguf_tensor_count(file)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s has tensors that PII-Tracer's network has no place for", file->name);
    }
    return SCRIM_OK;
}

static scrim_status read_bias(float *out, const safetensors *file, const char *name, scrim_error *err)
{
    tensor bias;
    TRY(safetensors_tensor(file, &bias, name, 1, 1, err));
    tensor_row(out, bias, 0);
    return isfinite(*out) ? SCRIM_OK
                          : error_set(err, SCRIM_ERR_MODEL, "%s is damaged: %s is not a number", file->name, name);
}

/* The last of its outputs is that of sensitivity. */
static scrim_status split_joint_head(head_weights *out, const safetensors *file, size_t hidden, scrim_error *err)
{
    tensor matrix, bias;
    TRY(safetensors_tensor(file, &matrix, "score.weight", SCRIM_LABELS + 1, hidden, err));
    TRY(safetensors_tensor(file, &bias, "score.bias", 1, SCRIM_LABELS + 1, err));
    out->labels = (tensor){matrix.data, matrix.type, SCRIM_LABELS, hidden};
    out->labels_bias = (tensor){bias.data, bias.type, 1, SCRIM_LABELS};
    out->sensitivity = (tensor){(const char *)matrix.data + tensor_bytes(out->labels).len, matrix.type, 1, hidden};
    out->sensitivity_bias = (tensor){(const char *)bias.data + tensor_bytes(out->labels_bias).len, bias.type, 1, 1};
    return SCRIM_OK;
}

scrim_status weights_find_heads(head_weights *out, checkpoint_config *config, const safetensors *file, scrim_error *err)
{
    size_t hidden = config->shape.hidden;
    const char *first = config->layout == LAYOUT_VLLM ? "score.weight" : "token_cls_head.weight";
    if (!safetensors_has(file, first)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s lacks PII-Tracer's heads: it has no tensor %s", file->name, first);
    }
    if (config->layout == LAYOUT_VLLM) {
        return split_joint_head(out, file, hidden, err);
    }
    TRY(safetensors_tensor(file, &out->labels, first, SCRIM_LABELS, hidden, err));
    TRY(safetensors_tensor(file, &out->labels_bias, "token_cls_head.bias", 1, SCRIM_LABELS, err));
    TRY(safetensors_tensor(file, &out->sensitivity, "sensitivity_head.weight", 1, hidden, err));
    TRY(safetensors_tensor(file, &out->sensitivity_bias, "sensitivity_head.bias", 1, 1, err));
    if (config->layout == LAYOUT_CHECKPOINT) {
        TRY(read_bias(&config->begin_bias, file, "viterbi.b_bias", err));
        TRY(read_bias(&config->end_bias, file, "viterbi.e_bias", err));
    }
    return SCRIM_OK;
}
