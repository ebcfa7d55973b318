#include "model/cuda/forward.h"

enum { SHORT_MAX_ROWS = 64 };
enum { PLAN_ROW_BYTES = sizeof(gpu_token) + sizeof(gpu_query_tile) };

static const gpu_steps portable_steps = {PORTABLE_TILE_QUERIES, portable_project_qkv, portable_attention,
                                         portable_swiglu, portable_project_add};
static const gpu_steps short_steps = {SHORT_TILE_QUERIES, short_project_qkv, short_attention, short_swiglu,
                                      short_project_add};
static const gpu_steps hopper_steps = {HOPPER_TILE_QUERIES, hopper_project_qkv, hopper_attention, hopper_swiglu,
                                       hopper_project_add};

static scrim_status encoder_layer(const gpu_steps *run, const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    TRY(run->project_qkv(p, w, err));
    TRY(run->attention(p, w, err)); /* No mask: later words identify a name too. */
    TRY(run->project_add(p, p->mixed, w->out, err));

    TRY(run->swiglu(p, w->gate_up, err));
    return run->project_add(p, p->gated, w->down, err);
}

static const gpu_steps *steps_for_pass(const gpu_forward *f)
{
    return f->pass.n_rows <= SHORT_MAX_ROWS ? f->short_steps : f->steps;
}

/* What it queues depends on the number of rows alone. */
static scrim_status queue_pass(const gpu_forward *f, scrim_error *err)
{
    const gpu_pass *p = &f->pass;
    const gpu_weights *w = f->weights;
    size_t plan_bytes = (size_t)p->n_rows * PLAN_ROW_BYTES;
    TRY(gpu_status(cudaMemcpyAsync(f->gpu_plan, f->host_plan, plan_bytes, cudaMemcpyHostToDevice, p->device.stream),
                   err));
    TRY(gpu_embed(p, w->embeddings, err));
    for (size_t i = 0; i < w->n_layers; i++) {
        TRY(encoder_layer(steps_for_pass(f), p, &w->layers[i], err));
    }
    return gpu_heads(p, f->outputs[0], w->heads, err);
}

static scrim_status record_pass(const gpu_forward *f, cudaGraphExec_t *out, scrim_error *err)
{
    cudaStream_t stream = f->pass.device.stream;
    TRY(gpu_status(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), err));
    scrim_status status = queue_pass(f, err);
    cudaGraph_t graph = NULL;
    cudaError_t result = cudaStreamEndCapture(stream, &graph);
    if (status == SCRIM_OK) {
        status = gpu_status(result == cudaSuccess ? cudaGraphInstantiate(out, graph, 0) : result, err);
    }
    if (graph != NULL) {
        gpu_released(cudaGraphDestroy(graph));
    }
    return status;
}

static scrim_status start_pass(gpu_forward *f, scrim_error *err)
{
    if (f->pass.n_rows > FORWARD_GRAPH_ROWS) {
        return queue_pass(f, err);
    }
    cudaGraphExec_t *graph = &f->graphs[f->pass.n_rows / GPU_ROW_STEP - 1];
    if (*graph == NULL) {
        TRY(record_pass(f, graph, err));
    }
    return gpu_status(cudaGraphLaunch(*graph, f->pass.device.stream), err);
}

typedef struct {
    gpu_token *tokens;
    gpu_query_tile *next_tile;
    int n_rows;
    int tile_queries;
} plan;

/* Without `tokens`, every id is 0. */
static void plan_sequence(plan *to, const token *tokens, int len)
{
    for (int i = 0; i < len; i++) {
        to->tokens[to->n_rows + i] = (gpu_token){.id = tokens != NULL ? tokens[i].id : 0, .position = i};
    }
    for (int first = 0; first < len; first += to->tile_queries) {
        *to->next_tile++ = (gpu_query_tile){.start = to->n_rows, .len = len, .first = first};
    }
    to->n_rows += len;
}

/* The rows that round the pass up form a sequence too, so no kernel ever reads what an earlier pass left. */
static void plan_pass(gpu_forward *f, const batch *in)
{
    gpu_pass *p = &f->pass;
    p->n_rows = (int)round_up(batch_tokens(in) - in->starts[0], GPU_ROW_STEP);
    size_t token_bytes = p->n_rows * sizeof(gpu_token);
    p->tokens = (void *)f->gpu_plan;
    p->tiles = (void *)(f->gpu_plan + token_bytes);

    plan to = {(void *)f->host_plan, (void *)(f->host_plan + token_bytes), 0, steps_for_pass(f)->tile_queries};
    for (size_t i = 0; i < in->n_sequences; i++) {
        plan_sequence(&to, in->tokens + in->starts[i], (int)(in->starts[i + 1] - in->starts[i]));
    }
    plan_sequence(&to, NULL, p->n_rows - to.n_rows);
}

scrim_status gpu_forward_run(gpu_forward *f, const batch *in, scrim_error *err)
{
    plan_pass(f, in);
    scrim_status status = start_pass(f, err);
    cudaError_t result = cudaStreamSynchronize(f->pass.device.stream);
    /* Token ids are the user's text. The next plan also counts on zeros after its last tile. */
    memset(f->host_plan, 0, (size_t)f->pass.n_rows * PLAN_ROW_BYTES);
    return status == SCRIM_OK ? gpu_status(result, err) : status;
}

/* Begins as NaNs, so that reading what nothing wrote shows in the logits. initcheck cannot be the judge of that: it
 * reports reads of what cuBLASLt has written. */
static void *activation(gpu_forward *f, size_t width, size_t item_bytes)
{
    size_t count = FORWARD_MAX_ROWS * width;
    void *values = gpu_array(&f->memory, count, item_bytes);
    if (values != NULL) {
        f->memory.result = cudaMemsetAsync(values, 0xFF, count * item_bytes, f->pass.device.stream);
    }
    return values;
}

static scrim_status allocate_work_space(gpu_forward *f, scrim_error *err)
{
    gpu_pass *p = &f->pass;
    const gpu_shape *s = &p->shape;
    p->x = activation(f, s->hidden, sizeof *p->x);
    p->h = activation(f, s->hidden, sizeof *p->h);
    p->squares = activation(f, s->hidden / GPU_COLUMN_STEP, sizeof *p->squares);
    p->mixed = activation(f, s->mixed_width, sizeof *p->mixed);
    /* The two are never needed at once, and sharing keeps more of them in the cache. */
    p->qkv = p->gated = activation(f, max_size(s->qkv_width, s->ffn), sizeof *p->qkv);
    f->gpu_plan = activation(f, 1, PLAN_ROW_BYTES);
    f->host_plan = gpu_host_array(&f->memory, FORWARD_MAX_ROWS, PLAN_ROW_BYTES);
    f->outputs = gpu_host_array(&f->memory, FORWARD_MAX_ROWS, sizeof *f->outputs);
    TRY(gpu_status(f->memory.result, err));
    memset(f->host_plan, 0, (size_t)FORWARD_MAX_ROWS * PLAN_ROW_BYTES);
    return SCRIM_OK;
}

scrim_status gpu_forward_open(gpu_forward *out, const gpu_device *device, const gpu_weights *weights, bool portable,
                              scrim_error *err)
{
    bool on_hopper = !portable && hopper_supports(device, &weights->shape);
    out->name = on_hopper ? "cuda-hopper" : "cuda";
    out->weights = weights;
    out->steps = on_hopper ? &hopper_steps : &portable_steps;
    out->short_steps = short_supports(device, &weights->shape) ? &short_steps : out->steps;
    out->pass = (gpu_pass){.device = *device, .shape = weights->shape, .rope = weights->rope};
    TRY(allocate_work_space(out, err));
    if (on_hopper) {
        return SCRIM_OK;
    }
    out->pass.gate_up = activation(out, 2 * (size_t)weights->shape.ffn, sizeof(gpu_half));
    return gpu_blas_open(&out->pass.blas, &out->memory, err);
}

void gpu_forward_close(gpu_forward *f)
{
    for (size_t i = 0; i < COUNT(f->graphs); i++) {
        if (f->graphs[i] != NULL) {
            gpu_released(cudaGraphExecDestroy(f->graphs[i]));
        }
    }
    gpu_blas_close(f->pass.blas);
    gpu_memory_free(&f->memory);
}
