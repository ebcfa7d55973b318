#include "model/cuda/weights.h"

#include "base/arena.h"
#include "model/cuda/steps.h"
#include "model/encoder.h"

#include <math.h>
#include <stdlib.h>

/* Kernels index a pass's activations with an int. */
enum { MAX_WIDTH = 32768 };

/* More would push what is in use out of the cache. */
enum { MAX_UPCOMING_BYTES = 12 << 20 };

static bool is_width(size_t n)
{
    return n > 0 && n <= MAX_WIDTH && n % GPU_COLUMN_STEP == 0;
}

scrim_status gpu_shape_from(gpu_shape *out, const qwen3_weights *from, scrim_error *err)
{
    const qwen3_shape *s = &from->shape;
    size_t qkv_width = (s->n_heads + 2 * s->n_kv_heads) * s->head_dim;
    if ((s->head_dim != 64 && s->head_dim != 128) || !is_width(s->hidden) || !is_width(s->ffn) ||
        !is_width(qkv_width)) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "the GPU needs heads of 64 or 128, and widths that are multiples of %d up to %d; this model "
                         "has heads of %zu and widths of %zu, %zu and %zu, so use --device cpu",
                         GPU_COLUMN_STEP, MAX_WIDTH, s->head_dim, s->hidden, qkv_width, s->ffn);
    }
    *out = (gpu_shape){
        .hidden = (int)s->hidden,
        .ffn = (int)s->ffn,
        .n_heads = (int)s->n_heads,
        .n_kv_heads = (int)s->n_kv_heads,
        .head_dim = (int)s->head_dim,
        .qkv_width = (int)qkv_width,
        .mixed_width = (int)(s->n_heads * s->head_dim),
        .norm_eps = s->norm_eps,
        .has_head_norms = from->layers[0].q_norm.data != NULL,
    };
    return SCRIM_OK;
}

typedef struct {
    const gpu_device *device;
    const gpu_shape *shape;
    gpu_half *next;
    gpu_matrix *previous; /* matrices come in the order of their use */
    float *next_norms;
    void *staged_tensor;
    float *staged_scales;
    float *floats; /* on the host, for whatever is being prepared */
    gpu_memory gpu_scratch;
    arena host_scratch;
} upload;

static void upload_free(upload *u)
{
    gpu_memory_free(&u->gpu_scratch);
    arena_free(&u->host_scratch);
}

/* `from` is pageable memory, so it has been read when this returns. */
static scrim_status send(const upload *u, void *to, const void *from, size_t n_bytes, scrim_error *err)
{
    return gpu_status(cudaMemcpyAsync(to, from, n_bytes, cudaMemcpyHostToDevice, u->device->stream), err);
}

/* A norm's weights, or ones for an absent norm, times `factor`. */
static void read_norm(float *out, tensor norm, int n, float factor)
{
    if (norm.data != NULL) {
        tensor_row(out, norm, 0);
    }
    for (int i = 0; i < n; i++) {
        out[i] = norm.data != NULL ? out[i] * factor : factor;
    }
}

/* A matrix made of `parts`: one below the other, or with runs of their rows in turn. */
typedef struct {
    tensor parts[3];
    size_t n_parts;
    bool interleaved;
    tensor norm;
    float factor;
} recipe;

static scrim_status upload_matrix(upload *u, gpu_matrix *out, recipe r, scrim_error *err)
{
    size_t n_inputs = r.parts[0].n_columns;
    read_norm(u->floats, r.norm, (int)n_inputs, r.factor);
    TRY(send(u, u->staged_scales, u->floats, n_inputs * sizeof(float), err));

    size_t n_outputs = 0;
    int run_stride = GPU_GATE_RUN * (r.interleaved ? (int)r.n_parts : 1);
    for (size_t i = 0; i < r.n_parts; i++) {
        tensor staged = r.parts[i];
        TRY(send(u, u->staged_tensor, staged.data, tensor_bytes(staged).len, err));
        staged.data = u->staged_tensor;
        gpu_half *first_row = u->next + (r.interleaved ? i * GPU_GATE_RUN : n_outputs) * n_inputs;
        TRY(gpu_narrow_matrix(u->device, first_row, run_stride, staged, u->staged_scales, err));
        n_outputs += staged.n_rows;
    }
    *out = (gpu_matrix){.data = u->next, .n_outputs = (int)n_outputs, .n_inputs = (int)n_inputs};
    u->next += n_outputs * n_inputs;
    if (u->previous != NULL) {
        u->previous->upcoming = (const char *)out->data;
        u->previous->upcoming_bytes = (int)min_size(n_outputs * n_inputs * sizeof(gpu_half), MAX_UPCOMING_BYTES);
    }
    u->previous = out;
    return SCRIM_OK;
}

static scrim_status upload_head_norms(upload *u, gpu_layer *out, const qwen3_layer *w, scrim_error *err)
{
    int n = u->shape->head_dim;
    read_norm(u->floats, w->q_norm, n, 1);
    read_norm(u->floats + n, w->k_norm, n, 1);
    TRY(send(u, u->next_norms, u->floats, 2 * n * sizeof(float), err));
    out->head_norms = u->next_norms;
    u->next_norms += 2 * n;
    return SCRIM_OK;
}

static scrim_status upload_layer(upload *u, gpu_layer *out, const qwen3_layer *w, scrim_error *err)
{
    recipe qkv = {{w->q, w->k, w->v}, 3, .norm = w->attention_norm, .factor = GPU_HEADROOM};
    recipe gate_up = {{w->gate, w->up}, 2, .interleaved = true, .norm = w->mlp_norm, .factor = GPU_HEADROOM};
    TRY(upload_matrix(u, &out->qkv, qkv, err));
    TRY(upload_matrix(u, &out->out, (recipe){{w->out}, 1, .factor = 1}, err));
    TRY(upload_matrix(u, &out->gate_up, gate_up, err));
    TRY(upload_matrix(u, &out->down, (recipe){{w->down}, 1, .factor = GPU_HEADROOM}, err));
    return upload_head_norms(u, out, w, err);
}

static size_t heads_floats(const gpu_shape *s)
{
    return GPU_OUTPUTS * ((size_t)s->hidden + 1);
}

static scrim_status upload_heads(const upload *u, float *out, const qwen3_weights *from, scrim_error *err)
{
    size_t hidden = from->shape.hidden;
    float *biases = u->floats + GPU_OUTPUTS * hidden;
    float *norm = biases + GPU_OUTPUTS;
    tensor_row(norm, from->final_norm, 0);
    tensor_row(biases, from->heads.labels_bias, 0);
    tensor_row(biases + SCRIM_LABELS, from->heads.sensitivity_bias, 0);
    for (size_t output = 0; output < GPU_OUTPUTS; output++) {
        float *row = u->floats + output * hidden;
        tensor_row(row, output < SCRIM_LABELS ? from->heads.labels : from->heads.sensitivity, output % SCRIM_LABELS);
        for (size_t i = 0; i < hidden; i++) {
            row[i] *= norm[i];
        }
    }
    return send(u, out, u->floats, heads_floats(u->shape) * sizeof(float), err);
}

static size_t rope_floats(const gpu_shape *s)
{
    return (size_t)ENCODER_MAX_WINDOW_TOKENS * s->head_dim;
}

static scrim_status upload_rope(const upload *u, float2 *out, const qwen3_shape *s, scrim_error *err)
{
    for (size_t i = 0; i < s->head_dim; i += 2) {
        double frequency = pow(s->rope_theta, -(double)i / (double)s->head_dim);
        for (size_t position = 0; position < ENCODER_MAX_WINDOW_TOKENS; position++) {
            u->floats[position * s->head_dim + i] = (float)cos((double)position * frequency);
            u->floats[position * s->head_dim + i + 1] = (float)sin((double)position * frequency);
        }
    }
    return send(u, out, u->floats, rope_floats(u->shape) * sizeof(float), err);
}

static scrim_status allocate_scratch(upload *u, scrim_error *err)
{
    const gpu_shape *s = u->shape;
    size_t widest = max_size(s->hidden, max_size(s->ffn, s->mixed_width));
    u->staged_tensor = gpu_array(&u->gpu_scratch, widest * s->hidden, sizeof(float));
    u->staged_scales = gpu_array(&u->gpu_scratch, widest, sizeof(float));
    u->floats = arena_array(&u->host_scratch, widest + max_size(heads_floats(s), rope_floats(s)), sizeof(float));
    return u->floats == NULL ? error_no_memory(err) : gpu_status(u->gpu_scratch.result, err);
}

static scrim_status allocate_weights(gpu_weights *w, upload *u, scrim_error *err)
{
    const gpu_shape *s = &w->shape;
    size_t layer_halves = ((size_t)s->qkv_width + s->mixed_width + 3 * (size_t)s->ffn) * s->hidden;
    u->next = gpu_array(&w->memory, w->n_layers, layer_halves * sizeof(gpu_half));
    u->next_norms = gpu_array(&w->memory, w->n_layers, 2 * s->head_dim * sizeof(float));
    w->heads = gpu_array(&w->memory, heads_floats(s), sizeof(float));
    w->rope = gpu_array(&w->memory, rope_floats(s), sizeof(float));
    TRY(gpu_status(w->memory.result, err));
    w->layers = calloc(w->n_layers, sizeof *w->layers);
    return w->layers == NULL ? error_no_memory(err) : SCRIM_OK;
}

static scrim_status copy_embeddings(gpu_weights *w, tensor from, scrim_error *err)
{
    str bytes = tensor_bytes(from);
    void *copy = gpu_host_array(&w->memory, bytes.len, 1);
    TRY(gpu_status(w->memory.result, err));
    w->embeddings = from;
    w->embeddings.data = memcpy(copy, bytes.ptr, bytes.len);
    return SCRIM_OK;
}

scrim_status gpu_weights_upload(gpu_weights *out, const gpu_device *device, const qwen3_weights *from, scrim_error *err)
{
    CLEANUP(upload_free) upload u = {.device = device, .shape = &out->shape};
    out->n_layers = from->shape.n_layers;
    TRY(allocate_weights(out, &u, err));
    TRY(allocate_scratch(&u, err));
    for (size_t i = 0; i < out->n_layers; i++) {
        TRY(upload_layer(&u, &out->layers[i], &from->layers[i], err));
    }
    TRY(upload_heads(&u, out->heads, from, err));
    TRY(upload_rope(&u, out->rope, &from->shape, err));
    TRY(copy_embeddings(out, from->embeddings, err));
    return gpu_status(cudaStreamSynchronize(device->stream), err);
}

void gpu_weights_free(gpu_weights *weights)
{
    gpu_memory_free(&weights->memory);
    free(weights->layers);
}
