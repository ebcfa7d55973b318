#include "model/checkpoint.h"

#include "model/cache.h"
#include "model/config.h"
#include "model/qwen3.h"
#include "model/safetensors.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

/* A table of embeddings is padded to a round size, by a few hundred rows. */
enum { SPARE_ROWS_MAX = 1024 };

typedef struct {
    const char *name;
    tensor *out; /* NULL for one that this network must not have */
    size_t n_rows, n_columns;
} wanted_tensor;

static scrim_status map_part(mapped_file *file, buf *path, const char *folder, const char *name, scrim_error *err)
{
    TRY(buf_printf(path, err, "%s/%s", folder, name));
    scrim_error cause;
    if (file_map(file, path->ptr, &cause) != SCRIM_OK) {
        return error_set(err, SCRIM_ERR_MODEL, "%s; --model takes a PII-Tracer checkpoint folder, or builtin",
                         cause.message);
    }
    return SCRIM_OK;
}

/* A download that is stopped may leave a file of the full size with zeros in it, and that model would find nothing.
 * Norms are small, lie all through the file, and are never all zero. */
static scrim_status check_filled(const safetensors *file, const char *name, str bytes, scrim_error *err)
{
    if (strstr(name, "norm.") != NULL && sodium_is_zero((const unsigned char *)bytes.ptr, bytes.len)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is incomplete: %s is all zeros; download it again", file->name,
                         name);
    }
    return SCRIM_OK;
}

/* Returns how many bytes the tensors take, through `n_bytes`. */
static scrim_status find_tensors(const safetensors *file, size_t *n_bytes, const char *prefix,
                                 const wanted_tensor *wanted, size_t n_wanted, scrim_error *err)
{
    for (const wanted_tensor *w = wanted; w < wanted + n_wanted; w++) {
        char name[128];
        (void)snprintf(name, sizeof name, "%s%s", prefix, w->name);
        if (w->out != NULL) {
            TRY(safetensors_tensor(file, w->out, name, w->n_rows, w->n_columns, err));
            TRY(check_filled(file, name, tensor_bytes(*w->out), err));
            *n_bytes += tensor_bytes(*w->out).len;
        } else if (safetensors_has(file, name)) {
            return error_set(err, SCRIM_ERR_MODEL, "%s does not match its configuration, which has no place for %s",
                             file->name, name);
        }
    }
    /* Tensors that share their bytes could make a small file ask for any amount of memory. */
    if (*n_bytes > file->data.len) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is damaged: its tensors overlap; download it again", file->name);
    }
    return SCRIM_OK;
}

static scrim_status find_layer(const safetensors *file, size_t *n_bytes, qwen3_layer *l, size_t index,
                               const checkpoint_config *config, scrim_error *err)
{
    const qwen3_shape *s = &config->shape;
    const wanted_tensor wanted[] = {
        {"input_layernorm.weight", &l->attention_norm, 1, s->hidden},
        {"self_attn.q_proj.weight", &l->q, s->n_heads * s->head_dim, s->hidden},
        {"self_attn.k_proj.weight", &l->k, s->n_kv_heads * s->head_dim, s->hidden},
        {"self_attn.v_proj.weight", &l->v, s->n_kv_heads * s->head_dim, s->hidden},
        {"self_attn.q_norm.weight", config->has_head_norms ? &l->q_norm : NULL, 1, s->head_dim},
        {"self_attn.k_norm.weight", config->has_head_norms ? &l->k_norm : NULL, 1, s->head_dim},
        {"self_attn.o_proj.weight", &l->out, s->hidden, s->n_heads * s->head_dim},
        {"post_attention_layernorm.weight", &l->mlp_norm, 1, s->hidden},
        {"mlp.gate_proj.weight", &l->gate, s->ffn, s->hidden},
        {"mlp.up_proj.weight", &l->up, s->ffn, s->hidden},
        {"mlp.down_proj.weight", &l->down, s->hidden, s->ffn},
    };
    char prefix[64];
    (void)snprintf(prefix, sizeof prefix, "backbone.layers.%zu.", index);
    return find_tensors(file, n_bytes, prefix, wanted, COUNT(wanted), err);
}

static scrim_status find_weights(checkpoint *c, const checkpoint_config *config, scrim_error *err)
{
    CLEANUP(safetensors_close) safetensors file = {0};
    TRY(safetensors_open(&file, c->weights_file.bytes, c->weights_path.ptr, err));
    const qwen3_shape *s = &config->shape;
    qwen3_layer *layers = arena_array(&c->memory, s->n_layers, sizeof *layers);
    if (layers == NULL) {
        return error_no_memory(err);
    }
    qwen3_weights *w = &c->weights;
    *w = (qwen3_weights){.shape = *s, .layers = layers};
    char one_layer_more[64];
    (void)snprintf(one_layer_more, sizeof one_layer_more, "backbone.layers.%zu.input_layernorm.weight", s->n_layers);
    tensor begin_bias, end_bias;
    const wanted_tensor wanted[] = {
        {"backbone.embed_tokens.weight", &w->embeddings, s->vocabulary, s->hidden},
        {"backbone.norm.weight", &w->final_norm, 1, s->hidden},
        {"token_cls_head.weight", &w->heads.labels, SCRIM_LABELS, s->hidden},
        {"token_cls_head.bias", &w->heads.labels_bias, 1, SCRIM_LABELS},
        {"sensitivity_head.weight", &w->heads.sensitivity, 1, s->hidden},
        {"sensitivity_head.bias", &w->heads.sensitivity_bias, 1, 1},
        {"viterbi.b_bias", &begin_bias, 1, 1},
        {"viterbi.e_bias", &end_bias, 1, 1},
        {one_layer_more, NULL, 0, 0},
    };
    size_t n_bytes = 0;
    TRY(find_tensors(&file, &n_bytes, "", wanted, COUNT(wanted), err));
    for (size_t i = 0; i < s->n_layers; i++) {
        TRY(find_layer(&file, &n_bytes, &layers[i], i, config, err));
    }
    tensor_row(&c->begin_bias, begin_bias, 0);
    tensor_row(&c->end_bias, end_bias, 0);
    if (!isfinite(c->begin_bias + c->end_bias)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is damaged: a Viterbi bias is not a number", file.name);
    }
    return SCRIM_OK;
}

static scrim_status open_tokenizer(checkpoint *c, const char *folder, scrim_error *err)
{
    CLEANUP(buf_free) buf path = {0};
    CLEANUP(file_unmap) mapped_file json = {0};
    TRY(map_part(&json, &path, folder, "tokenizer.json", err));
    cache_key key = {path.ptr, &json, "bpe", BPE_COMPILED_VERSION};
    str compiled = cache_read(&c->tokenizer_file, key);
    if (compiled.ptr == NULL) {
        TRY(bpe_compile(&c->compiled_tokenizer, json.bytes, path.ptr, err));
        compiled = buf_view(&c->compiled_tokenizer);
        cache_write(key, compiled);
    }
    TRY(bpe_open(&c->tokenizer, compiled, err));
    size_t n_tokens = bpe_id_limit(c->tokenizer);
    size_t n_rows = c->weights.shape.vocabulary;
    if (n_tokens > n_rows || n_tokens + SPARE_ROWS_MAX < n_rows) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "%s belongs to another model: it has %zu tokens, and the weights have %zu", path.ptr, n_tokens,
                         n_rows);
    }
    return SCRIM_OK;
}

scrim_status checkpoint_open(checkpoint *c, const char *folder, scrim_error *err)
{
    CLEANUP(buf_free) buf config_path = {0};
    CLEANUP(file_unmap) mapped_file config_file = {0};
    checkpoint_config config;
    TRY(map_part(&config_file, &config_path, folder, "config.json", err));
    TRY(config_parse(&config, config_file.bytes, config_path.ptr, err));
    TRY(map_part(&c->weights_file, &c->weights_path, folder, "model.safetensors", err));
    TRY(find_weights(c, &config, err));
    return open_tokenizer(c, folder, err);
}

void checkpoint_close(checkpoint *c)
{
    bpe_close(c->tokenizer);
    buf_free(&c->compiled_tokenizer);
    buf_free(&c->weights_path);
    file_unmap(&c->tokenizer_file);
    file_unmap(&c->packed_file);
    file_unmap(&c->weights_file);
    arena_free(&c->memory);
}

scrim_status checkpoint_packed(checkpoint *c, const char **out, const kernel_set *kernels, pool *threads,
                               scrim_error *err)
{
    const qwen3_shape *shape = &c->weights.shape;
    size_t layer_bytes = qwen3_packed_layer_bytes(shape);
    cache_key key = {c->weights_path.ptr, &c->weights_file, kernels->bound_pairs ? "int8-pairs" : "int8",
                     QWEN3_PACKED_VERSION};
    str cached = cache_read(&c->packed_file, key);
    if (cached.len == shape->n_layers * layer_bytes) {
        *out = cached.ptr;
        return SCRIM_OK;
    }
    char *packed = arena_array(&c->memory, shape->n_layers, layer_bytes);
    if (packed == NULL) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < shape->n_layers; i++) {
        TRY(qwen3_pack_layer(packed + i * layer_bytes, &c->weights, i, kernels, threads, err));
        file_release_pages(c->weights_file.bytes);
    }
    cache_write(key, (str){packed, shape->n_layers * layer_bytes});
    *out = packed;
    return SCRIM_OK;
}
