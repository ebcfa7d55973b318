#include "model/checkpoint.h"

#include "model/cache.h"
#include "model/qwen3.h"
#include "model/qwen3_pack.h"
#include "model/weights.h"

static scrim_status open_config(checkpoint *c, const layout *where, scrim_error *err)
{
    CLEANUP(layout_part_close) layout_part json = {0};
    TRY(layout_map(where, &json, where->is_gguf ? LAYOUT_GGUF_CONFIG : LAYOUT_CONFIG, err));
    return (where->is_gguf ? config_parse_heads : config_parse)(&c->config, json.file.bytes, json.path.ptr, err);
}

static scrim_status open_safetensors(checkpoint *c, const layout *where, bool with_backbone, scrim_error *err)
{
    layout_part *part = where->is_gguf ? &c->heads : &c->backbone;
    CLEANUP(safetensors_close) safetensors file = {0};
    TRY(layout_map(where, part, where->is_gguf ? LAYOUT_GGUF_HEADS : LAYOUT_WEIGHTS, err));
    TRY(safetensors_open(&file, part->file.bytes, part->path.ptr, err));
    if (with_backbone) {
        TRY(weights_from_safetensors(&c->weights, &c->memory, &file, &c->config, err));
    }
    return weights_find_heads(&c->weights.heads, &c->config, &file, err);
}

static scrim_status open_gguf(checkpoint *c, layout *where, scrim_error *err)
{
    CLEANUP(gguf_close) gguf file = {0};
    TRY(layout_choose_gguf(where, err));
    TRY(layout_map(where, &c->backbone, where->gguf_name.ptr, err));
    TRY(gguf_open(&file, c->backbone.file.bytes, c->backbone.path.ptr, err));
    TRY(config_add_gguf(&c->config, &file, err));
    return weights_from_gguf(&c->weights, &c->memory, &file, &c->config, err);
}

static scrim_status open_tokenizer(checkpoint *c, const layout *where, scrim_error *err)
{
    const layout_part *json = &c->tokenizer_json;
    TRY(layout_map(where, &c->tokenizer_json, LAYOUT_TOKENIZER, err));
    cache_key key = {json->path.ptr, &json->file, "bpe", BPE_COMPILED_VERSION};
    str compiled = cache_read(&c->tokenizer_file, key);
    if (compiled.ptr == NULL) {
        TRY(bpe_compile(&c->compiled_tokenizer, json->file.bytes, json->path.ptr, err));
        file_release_pages(json->file.bytes);
        compiled = buf_view(&c->compiled_tokenizer);
        cache_write(key, compiled);
    }
    return bpe_open(&c->tokenizer, compiled, err);
}

static scrim_status check_vocabulary(const checkpoint *c, scrim_error *err)
{
    size_t n_tokens = bpe_id_limit(c->tokenizer);
    size_t n_rows = c->weights.shape.vocabulary;
    if (n_tokens > n_rows || n_tokens + CHECKPOINT_SPARE_ROWS_MAX < n_rows) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "%s belongs to another model: it has %zu tokens, and the weights have %zu",
                         c->tokenizer_json.path.ptr, n_tokens, n_rows);
    }
    return SCRIM_OK;
}

scrim_status checkpoint_open(checkpoint *c, const char *path, scrim_error *err)
{
    CLEANUP(layout_free) layout where = {0};
    TRY(layout_find(&where, path, err));
    TRY(open_config(c, &where, err));
    TRY(open_safetensors(c, &where, !where.is_gguf, err));
    if (where.is_gguf) {
        TRY(open_gguf(c, &where, err));
    }
    TRY(open_tokenizer(c, &where, err));
    return check_vocabulary(c, err);
}

scrim_status checkpoint_open_without_backbone(checkpoint *c, const char *path, scrim_error *err)
{
    CLEANUP(layout_free) layout where = {0};
    TRY(layout_find(&where, path, err));
    TRY(open_config(c, &where, err));
    if (where.is_gguf || layout_has(&where, LAYOUT_WEIGHTS)) {
        TRY(open_safetensors(c, &where, false, err));
    }
    TRY(open_tokenizer(c, &where, err));
    c->weights.shape = (qwen3_shape){.hidden = c->config.shape.hidden, .vocabulary = bpe_id_limit(c->tokenizer)};
    return SCRIM_OK;
}

void checkpoint_close(checkpoint *c)
{
    bpe_close(c->tokenizer);
    buf_free(&c->compiled_tokenizer);
    file_unmap(&c->tokenizer_file);
    file_unmap(&c->packed_file);
    layout_part_close(&c->backbone);
    layout_part_close(&c->heads);
    layout_part_close(&c->tokenizer_json);
    arena_free(&c->memory);
}

scrim_status checkpoint_describe(const checkpoint *c, buf *out, scrim_error *err)
{
    TRY(BUF_PUSH(out, c->backbone.file.identity, err));
    TRY(BUF_PUSH(out, c->heads.file.identity, err));
    return BUF_PUSH(out, c->tokenizer_json.file.identity, err);
}

bool checkpoint_is_quantised(const checkpoint *c)
{
    bool found = c->weights.embeddings.type == TENSOR_Q8_0;
    for (size_t i = 0; i < c->weights.shape.n_layers; i++) {
        projection all[QWEN3_PROJECTIONS];
        qwen3_projections(all, &c->weights, i, NULL);
        for (size_t which = 0; which < QWEN3_PROJECTIONS; which++) {
            found |= all[which].plain.type == TENSOR_Q8_0;
        }
    }
    return found;
}

scrim_status checkpoint_packed(checkpoint *c, const char **out, const kernel_set *kernels, pool *threads,
                               scrim_error *err)
{
    const qwen3_shape *shape = &c->weights.shape;
    size_t layer_bytes = qwen3_packed_layer_bytes(shape);
    cache_key key = {c->backbone.path.ptr, &c->backbone.file, kernels->bound_pairs ? "int8-pairs" : "int8",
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
        file_release_pages(c->backbone.file.bytes);
    }
    cache_write(key, (str){packed, shape->n_layers * layer_bytes});
    *out = packed;
    return SCRIM_OK;
}
