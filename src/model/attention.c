/* Queries stand in columns. So keys and values are read where they lie, and the softmax runs down the columns with
 * no sums across a vector. */
#include "model/attention.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { TASK_QUERIES = 128, STEP_KEYS = 96, STRIDE = TASK_QUERIES + 16 };

size_t attention_scratch_floats(size_t head_dim)
{
    return (2 * head_dim + STEP_KEYS + 2) * STRIDE;
}

typedef struct {
    const pass *p;
    rows out, q, k, v;
    size_t group; /* query heads to a key head */
    size_t tasks_per_head;
} attention_job;

/* Queries [first, first + n) of one sequence and key head, counted token by token and then through the group. */
typedef struct {
    size_t sequence;
    size_t kv_head;
    size_t first;
    size_t n;
} query_block;

static float *query_head(const attention_job *job, rows r, query_block block, size_t column)
{
    size_t query = block.first + column;
    size_t head = block.kv_head * job->group + query % job->group;
    return row_at(r, job->p->in->starts[block.sequence] + query / job->group) + head * job->p->head_dim;
}

static void gather_queries(float *columns, const attention_job *job, query_block block)
{
    size_t head_dim = job->p->head_dim;
    float scale = 1 / sqrtf((float)head_dim);
    for (size_t column = 0; column < round_up(block.n, COLUMN_STEP); column++) {
        /* Spare columns repeat the last query. */
        const float *query = query_head(job, job->q, block, min_size(column, block.n - 1));
        for (size_t i = 0; i < head_dim; i++) {
            columns[i * STRIDE + column] = query[i] * scale;
        }
    }
}

static void scatter_results(const attention_job *job, query_block block, const softmax_state *s)
{
    for (size_t column = 0; column < block.n; column++) {
        float *out = query_head(job, job->out, block, column);
        float scale = 1 / s->total[column];
        for (size_t i = 0; i < s->head_dim; i++) {
            out[i] = s->mixed[i * STRIDE + column] * scale;
        }
    }
}

static void attend(const attention_job *job, query_block block, float *scratch)
{
    const pass *p = job->p;
    float *queries = scratch;
    softmax_state s = {.n_queries = round_up(block.n, COLUMN_STEP), .head_dim = p->head_dim, .stride = STRIDE};
    s.scores = queries + p->head_dim * STRIDE;
    s.highest = s.scores + STEP_KEYS * STRIDE;
    s.total = s.highest + STRIDE;
    s.mixed = s.total + STRIDE;
    for (size_t column = 0; column < s.n_queries; column++) {
        s.highest[column] = -FLT_MAX;
    }
    memset(s.total, 0, (1 + p->head_dim) * STRIDE * sizeof(float));
    gather_queries(queries, job, block);

    size_t head_start = block.kv_head * p->head_dim;
    size_t end = p->in->starts[block.sequence + 1];
    for (size_t key = p->in->starts[block.sequence]; key < end; key += STEP_KEYS) {
        size_t n_keys = min_size(STEP_KEYS, end - key);
        f32_view keys = {row_at(job->k, key) + head_start, n_keys, p->head_dim, job->k.stride, 1};
        f32_view values = {row_at(job->v, key) + head_start, p->head_dim, n_keys, 1, job->v.stride};
        p->kernels->matmul_f32(s.scores, STRIDE, keys, queries, STRIDE, s.n_queries, false);
        p->kernels->softmax_step(&s, n_keys);
        p->kernels->matmul_f32(s.mixed, STRIDE, values, s.scores, STRIDE, s.n_queries, true);
    }
    scatter_results(job, block, &s);
}

/* A task is a stretch of the batch's queries. It runs the blocks that begin there, so a block's place in its sequence,
 * and with it the result, does not depend on the rest of the batch. */
static void attention_task(void *context, size_t task, size_t thread)
{
    const attention_job *job = context;
    const pass *p = job->p;
    size_t start = task % job->tasks_per_head * TASK_QUERIES;
    size_t end = min_size(start + TASK_QUERIES, p->n_tokens * job->group);
    for (size_t s = p->sequences[start / job->group]; p->in->starts[s] * job->group < end; s++) {
        size_t sequence_start = p->in->starts[s] * job->group;
        size_t n_queries = p->in->starts[s + 1] * job->group - sequence_start;
        size_t first = start > sequence_start ? round_up(start - sequence_start, TASK_QUERIES) : 0;
        if (first < n_queries) {
            query_block block = {s, task / job->tasks_per_head, first, min_size(TASK_QUERIES, n_queries - first)};
            attend(job, block, pass_scratch(p, thread));
        }
    }
}

void attention(const pass *p, rows out, rows q, rows k, rows v)
{
    attention_job job = {p, out, q, k, v, .group = q.width / k.width};
    job.tasks_per_head = div_up(p->n_tokens * job.group, TASK_QUERIES);
    pool_run(p->threads, attention_task, &job, k.width / p->head_dim * job.tasks_per_head);
}
