#include "fixture.h"

#include "model/qwen3.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const qwen3_shape tracer_shape = {.n_layers = 28,
                                  .vocabulary = 151936,
                                  .hidden = 1024,
                                  .ffn = 3072,
                                  .n_heads = 16,
                                  .n_kv_heads = 8,
                                  .head_dim = 128,
                                  .rope_theta = 1e6,
                                  .norm_eps = 1e-6F};

enum { LOUD_IDS = 16, MARK_CHANNEL = 3, LOUD_CHANNEL = 35, OUTLIER_NEURON = 7 };
static const float OUTLIER = 6500;

void require_ok(scrim_status status, const scrim_error *err)
{
    if (status != SCRIM_OK) {
        (void)fprintf(stderr, "%s\n", err->message);
        exit(2);
    }
}

static void *allocate(fixture *f, size_t count, size_t item_bytes)
{
    scrim_error err;
    void *items = arena_array(&f->memory, count, item_bytes);
    require_ok(items != NULL ? SCRIM_OK : error_no_memory(&err), &err);
    return items;
}

static uint64_t scramble(uint64_t n)
{
    n = (n + 1) * 0x9E3779B97F4A7C15U;
    n = (n ^ n >> 32) * 0xD6E8FEB86659FD93U;
    n = (n ^ n >> 32) * 0xD6E8FEB86659FD93U;
    return n ^ n >> 32;
}

/* Roughly normal, with variance 1: the sum of four uniform values. */
static float noise(uint64_t n)
{
    uint64_t bits = scramble(n);
    uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((float)sum / 0xFFFF - 2) * 1.732F;
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void set(tensor t, size_t row, size_t column, float value)
{
    size_t index = row * t.n_columns + column;
    uint32_t sign = bits_of(value) >> 16 & 0x8000;
    switch (t.type) {
    case TENSOR_F32:
        ((float *)t.data)[index] = value;
        break;
    case TENSOR_BF16:
        ((uint16_t *)t.data)[index] = (uint16_t)(bits_of(value) >> 16);
        break;
    default:
        ((uint16_t *)t.data)[index] = (uint16_t)(sign | bits_of(fabsf(value) * 0x1p-112F) >> 13);
        break;
    }
}

typedef struct {
    fixture *f;
    tensor_type type;
    uint64_t seed;
    tensor t;
    float mean;
    float spread;
} maker;

static void fill_row(void *context, size_t row, size_t thread)
{
    (void)thread;
    const maker *m = context;
    for (size_t column = 0; column < m->t.n_columns; column++) {
        set(m->t, row, column, m->mean + m->spread * noise((m->seed << 32) + row * m->t.n_columns + column));
    }
}

static tensor random_tensor(maker *m, size_t n_rows, size_t n_columns, float mean, float spread)
{
    m->seed++;
    m->t = (tensor){allocate(m->f, n_rows * n_columns, m->type == TENSOR_F32 ? 4 : 2), m->type, n_rows, n_columns};
    m->mean = mean;
    m->spread = spread;
    pool_run(m->f->threads, fill_row, m, n_rows);
    return m->t;
}

static tensor projection(maker *m, size_t n_outputs, size_t n_inputs, float gain)
{
    return random_tensor(m, n_outputs, n_inputs, 0, gain / sqrtf((float)n_inputs));
}

/* As in trained models, the norms keep the loud channel from drowning the others. */
static tensor residual_norm(maker *m, size_t hidden)
{
    tensor norm = random_tensor(m, 1, hidden, 1, 0.2F);
    set(norm, 0, LOUD_CHANNEL, 0.05F);
    return norm;
}

/* Attention is sharp enough that positions matter. One pair of dimensions is large in k and small in q. */
static void add_head_norms(maker *m, qwen3_layer *layer, size_t head_dim)
{
    layer->q_norm = random_tensor(m, 1, head_dim, 1.5F, 0.3F);
    layer->k_norm = random_tensor(m, 1, head_dim, 1.3F, 0.3F);
    for (size_t i = head_dim / 2 - 1; i < head_dim; i += head_dim / 2) {
        set(layer->q_norm, 0, i, 0.03F);
        set(layer->k_norm, 0, i, 96);
    }
}

static qwen3_layer random_layer(maker *m, const qwen3_shape *s)
{
    qwen3_layer layer = {0};
    layer.attention_norm = residual_norm(m, s->hidden);
    layer.q = projection(m, s->n_heads * s->head_dim, s->hidden, 1.4F);
    layer.k = projection(m, s->n_kv_heads * s->head_dim, s->hidden, 1.4F);
    layer.v = projection(m, s->n_kv_heads * s->head_dim, s->hidden, 1);
    layer.out = projection(m, s->hidden, s->n_heads * s->head_dim, 0.6F);
    layer.mlp_norm = residual_norm(m, s->hidden);
    layer.gate = projection(m, s->ffn, s->hidden, 1);
    layer.up = projection(m, s->ffn, s->hidden, 1);
    layer.down = projection(m, s->hidden, s->ffn, 1);
    return layer;
}

/* The neuron's part in the result stays as it was. */
static void plant_outlier_before_down(const qwen3_layer *layer, const qwen3_shape *s)
{
    for (size_t i = 0; i < s->hidden; i++) {
        set(layer->up, OUTLIER_NEURON, i, OUTLIER * noise(i) / sqrtf((float)s->hidden));
        set(layer->down, i, OUTLIER_NEURON, noise(s->hidden + i) / sqrtf((float)s->ffn) / OUTLIER);
    }
}

/* A token is marked by putting half its energy in one channel. A neuron of the first layer that reads nothing else
 * then gives about `size` for it, and 0 for other tokens, and adds that to the loud channel. */
static void mark_token(const qwen3_weights *w, size_t id, size_t channel)
{
    set(w->embeddings, id, channel, sqrtf((float)w->shape.hidden));
}

static void plant_neuron(const qwen3_weights *w, size_t neuron, size_t channel, float size)
{
    const qwen3_layer *layer = &w->layers[0];
    float weight = sqrtf(2.2F * size / (float)w->shape.hidden);
    for (size_t id = 0; id < w->shape.vocabulary; id++) {
        set(w->embeddings, id, channel, 0);
    }
    set(layer->mlp_norm, 0, channel, 1);
    for (size_t i = 0; i < w->shape.n_heads * w->shape.head_dim; i++) {
        set(layer->out, channel, i, 0);
    }
    for (size_t i = 0; i < w->shape.hidden; i++) {
        set(layer->gate, neuron, i, i == channel ? weight : 0);
        set(layer->up, neuron, i, i == channel ? weight : 0);
        set(layer->down, i, neuron, i == LOUD_CHANNEL ? 1 : 0);
    }
}

static void plant_loud_tokens(const qwen3_weights *w)
{
    plant_neuron(w, 0, MARK_CHANNEL, OUTLIER);
    for (size_t id = 0; id < w->shape.vocabulary; id += LOUD_IDS) {
        mark_token(w, id, MARK_CHANNEL);
    }
}

void fixture_plant_overflow(fixture *f, uint32_t id)
{
    plant_neuron(&f->weights, 1, MARK_CHANNEL + 1, 5e6F);
    mark_token(&f->weights, id, MARK_CHANNEL + 1);
}

static void make_weights(fixture *f, const qwen3_shape *s, tensor_type type, bool head_norms)
{
    maker m = {.f = f, .type = type};
    qwen3_layer *layers = allocate(f, s->n_layers, sizeof *layers);
    for (size_t i = 0; i < s->n_layers; i++) {
        layers[i] = random_layer(&m, s);
        if (head_norms) {
            add_head_norms(&m, &layers[i], s->head_dim);
        }
    }
    qwen3_weights *w = &f->weights;
    *w = (qwen3_weights){.shape = *s, .layers = layers};
    w->embeddings = random_tensor(&m, s->vocabulary, s->hidden, 0, 1);
    w->final_norm = residual_norm(&m, s->hidden);
    m.type = TENSOR_F32;
    w->heads.labels = projection(&m, SCRIM_LABELS, s->hidden, 3);
    w->heads.labels_bias = random_tensor(&m, 1, SCRIM_LABELS, 0, 0.1F);
    w->heads.sensitivity = projection(&m, 1, s->hidden, 3);
    w->heads.sensitivity_bias = random_tensor(&m, 1, 1, 0.5F, 0.1F);

    plant_loud_tokens(w);
    plant_outlier_before_down(&layers[s->n_layers * 10 / 28], s);
    plant_outlier_before_down(&layers[s->n_layers * 19 / 28], s);
}

void fixture_open(fixture *out, qwen3_shape shape, tensor_type type, bool head_norms)
{
    scrim_error err;
    const kernel_set *kernels = NULL;
    *out = (fixture){0};
    require_ok(pool_open(&out->threads, 0, &err), &err);
    make_weights(out, &shape, type, head_norms);
    require_ok(kernels_choose(&kernels, NULL, &err), &err);
    require_ok(qwen3_open(&out->cpu, &out->weights, NULL, kernels, out->threads, &err), &err);
}

void fixture_close(fixture *f)
{
    f->cpu->close(f->cpu);
    pool_close(f->threads);
    arena_free(&f->memory);
}

batch fixture_batch(fixture *f, const size_t *lengths, size_t n_sequences)
{
    size_t *starts = allocate(f, n_sequences + 1, sizeof *starts);
    for (size_t i = 0; i < n_sequences; i++) {
        starts[i + 1] = starts[i] + lengths[i];
    }
    size_t n_tokens = starts[n_sequences];
    token *tokens = allocate(f, n_tokens, sizeof *tokens);
    for (size_t i = 0; i < n_tokens; i++) {
        tokens[i].id = (uint32_t)(scramble((n_tokens << 32) + i) % f->weights.shape.vocabulary);
    }
    if (n_tokens > 1) {
        tokens[0].id -= tokens[0].id % LOUD_IDS;
    }
    return (batch){tokens, starts, n_sequences};
}

outputs fixture_outputs(fixture *f, const batch *in)
{
    outputs out = {allocate(f, batch_tokens(in), sizeof *out.logits), allocate(f, in->n_sequences, sizeof(float))};
    memset(out.logits, 0xFF, batch_tokens(in) * sizeof *out.logits);
    memset(out.sensitivity, 0xFF, in->n_sequences * sizeof(float));
    return out;
}
