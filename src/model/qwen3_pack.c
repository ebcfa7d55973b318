#include "model/qwen3_pack.h"

#include "kernels/pack.h"
#include "model/qwen3.h"

#include <math.h>

/* Inputs to a scale. The input of `down` holds the worst outliers, and each spoils only its own block. */
enum { BLOCK = 256, DOWN_BLOCK = ROTATION };

static i8_layout layout_of(const qwen3_shape *shape, size_t which)
{
    size_t queries = shape->n_heads * shape->head_dim;
    size_t keys = shape->n_kv_heads * shape->head_dim;
    const i8_layout sizes[QWEN3_PROJECTIONS] = {
        [QWEN3_Q] = {queries, shape->hidden, BLOCK},
        [QWEN3_K] = {keys, shape->hidden, BLOCK},
        [QWEN3_V] = {keys, shape->hidden, BLOCK},
        [QWEN3_OUT] = {shape->hidden, queries, BLOCK},
        [QWEN3_GATE] = {shape->ffn, shape->hidden, BLOCK},
        [QWEN3_UP] = {shape->ffn, shape->hidden, BLOCK},
        [QWEN3_DOWN] = {shape->hidden, shape->ffn, DOWN_BLOCK},
    };
    i8_layout size = sizes[which];
    return (i8_layout){round_up(size.n_outputs, COLUMN_STEP), round_up(size.depth, ROTATION), size.block};
}

static size_t offset_of(const qwen3_shape *shape, size_t which)
{
    size_t offset = 0;
    for (size_t before = 0; before < which; before++) {
        offset += i8_layout_bytes(layout_of(shape, before));
    }
    return offset;
}

size_t qwen3_packed_layer_bytes(const qwen3_shape *shape)
{
    return offset_of(shape, QWEN3_PROJECTIONS);
}

void qwen3_projections(projection out[QWEN3_PROJECTIONS], const qwen3_weights *weights, size_t layer,
                       const char *packed)
{
    const qwen3_layer *w = &weights->layers[layer];
    const tensor plain[QWEN3_PROJECTIONS] = {w->q, w->k, w->v, w->out, w->gate, w->up, w->down};
    for (size_t which = 0; which < QWEN3_PROJECTIONS; which++) {
        out[which] = (projection){.plain = plain[which]};
        if (packed != NULL) {
            const qwen3_shape *shape = &weights->shape;
            out[which].packed = i8_matrix_at(packed + offset_of(shape, which), layout_of(shape, which));
        }
    }
}

/* The length of each column of `down`. Dividing the column by it and multiplying that row of `up` leaves the function
 * as it is, and makes an activation only as large as its effect: a huge one that meets tiny weights is then no outlier,
 * and does not magnify its neighbours' rounding. */
static void column_lengths(float *lengths, float *row, tensor down)
{
    for (size_t r = 0; r < down.n_rows; r++) {
        tensor_row(row, down, r);
        for (size_t c = 0; c < down.n_columns; c++) {
            lengths[c] += row[c] * row[c];
        }
    }
    for (size_t c = 0; c < down.n_columns; c++) {
        lengths[c] = sqrtf(lengths[c]) + 1e-12F;
    }
}

typedef struct {
    char *out;
    size_t which;
    tensor plain;
    i8_layout layout;
    const float *lengths;
    float *rows; /* one for each thread */
    const kernel_set *kernels;
} pack_job;

static void pack_panel(void *context, size_t panel, size_t thread)
{
    const pack_job *job = context;
    size_t n = job->plain.n_columns;
    float *row = job->rows + thread * job->layout.depth;
    for (size_t output = panel * PANEL; output < min_size((panel + 1) * PANEL, job->plain.n_rows); output++) {
        tensor_row(row, job->plain, output);
        memset(row + n, 0, (job->layout.depth - n) * sizeof *row);
        for (size_t i = 0; job->which == QWEN3_UP && i < n; i++) {
            row[i] *= job->lengths[output];
        }
        for (size_t i = 0; job->which == QWEN3_DOWN && i < n; i++) {
            row[i] /= job->lengths[i];
        }
        i8_pack_row(job->out, job->layout, output, row, job->kernels);
    }
}

scrim_status qwen3_pack_layer(char *out, const qwen3_weights *weights, size_t layer, const kernel_set *kernels,
                              pool *threads, scrim_error *err)
{
    const qwen3_shape *shape = &weights->shape;
    CLEANUP(arena_free) arena memory = {0};
    float *lengths = arena_array(&memory, shape->ffn, sizeof *lengths);
    float *row_space =
        arena_array(&memory, pool_threads(threads), round_up(qwen3_widest(shape), ROTATION) * sizeof(float));
    if (lengths == NULL || row_space == NULL) {
        return error_no_memory(err);
    }
    projection all[QWEN3_PROJECTIONS];
    qwen3_projections(all, weights, layer, NULL);
    column_lengths(lengths, row_space, all[QWEN3_DOWN].plain);
    for (size_t which = 0; which < QWEN3_PROJECTIONS; which++) {
        pack_job job = {out + offset_of(shape, which),
                        which,
                        all[which].plain,
                        layout_of(shape, which),
                        lengths,
                        row_space,
                        kernels};
        pool_run(threads, pack_panel, &job, div_up(job.plain.n_rows, PANEL));
    }
    return SCRIM_OK;
}
