#include "model/remote/parts.h"

#include <inttypes.h>
#include <stdlib.h>

/* A double in full, with its comma, takes some 20 bytes, and 25 at most. */
enum { NUMBER_USUAL_BYTES = 21, NUMBER_MAX_BYTES = 32, ITEM_MAX_BYTES = 256, ENVELOPE_MAX_BYTES = 64 << 10 };

typedef struct {
    remote *remote;
    buf parcels;
} asking;

static void asking_free(asking *a)
{
    buf_free(&a->parcels);
}

static size_t parcel_tokens(const parcel *p)
{
    return p->in->starts[p->end] - p->in->starts[p->first];
}

static scrim_status write_ids(buf *out, const batch *in, size_t sequence, scrim_error *err)
{
    for (size_t i = in->starts[sequence]; i < in->starts[sequence + 1]; i++) {
        TRY(buf_printf(out, err, "%c%" PRIu32, i == in->starts[sequence] ? '[' : ',', in->tokens[i].id));
    }
    return buf_append(out, STR("]"), err);
}

static scrim_status write_request(void *context, server_call *call, scrim_error *err)
{
    const asking *a = context;
    const remote *r = a->remote;
    const parcel *p = &BUF_ITEMS(&a->parcels, parcel)[call->job];
    call->path = r->protocol->path;
    size_t n_numbers = parcel_tokens(p) * r->width;
    call->reply.max_len = n_numbers * NUMBER_MAX_BYTES + (p->end - p->first) * ITEM_MAX_BYTES + ENVELOPE_MAX_BYTES;
    TRY(buf_reserve(&call->reply, n_numbers * NUMBER_USUAL_BYTES, err));
    TRY(buf_printf(&call->body, err, "{\"model\":%s,%s", call->to->model_name.ptr, r->protocol->request_fields));
    for (size_t s = p->first; s < p->end; s++) {
        TRY(buf_append(&call->body, s == p->first ? STR("[") : STR(","), err));
        TRY(write_ids(&call->body, p->in, s, err));
    }
    return buf_append(&call->body, STR("]}"), err);
}

static scrim_status read_reply(void *context, server_call *call, scrim_error *err)
{
    asking *a = context;
    return answer_read(a->remote, &BUF_ITEMS(&a->parcels, parcel)[call->job], call, err);
}

scrim_status remote_ask(remote *r, model_server *only, float (*logits)[SCRIM_LABELS], float *sensitivity,
                        const batch *in, scrim_error *err)
{
    CLEANUP(asking_free) asking a = {.remote = r};
    /* A small batch is spread too, so that no server idles. */
    size_t most_tokens = min_size(r->request_tokens, div_up(batch_tokens(in), r->fleet.n_servers));
    parcel p = {.in = in, .logits = logits, .sensitivity = sensitivity};
    for (p.end = 1; p.end <= in->n_sequences; p.end++) {
        if (p.end == in->n_sequences || in->starts[p.end + 1] - in->starts[p.first] > most_tokens) {
            TRY(BUF_PUSH(&a.parcels, p, err));
            p.first = p.end;
        }
    }
    return fleet_run(&r->fleet, (errand){BUF_COUNT(&a.parcels, parcel), only, write_request, read_reply, &a}, err);
}

static scrim_status run(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                        scrim_error *err)
{
    return remote_ask((remote *)self, NULL, logits, sensitivity, in, err);
}

static void close_remote(encoder *self)
{
    remote *r = (remote *)self;
    fleet_close(&r->fleet);
    arena_free(&r->pass.memory);
    arena_free(&r->memory);
    free(r);
}

scrim_status remote_open(encoder **out, const scrim_options *options, const kernel_set *kernels, pool *threads,
                         scrim_error *err)
{
    remote *r = calloc(1, sizeof *r);
    if (r == NULL) {
        return error_no_memory(err);
    }
    r->base = (encoder){.run = run, .close = close_remote};
    r->pass = (pass){.kernels = kernels, .threads = threads};
    *out = &r->base;
    return fleet_open(&r->fleet, options, err);
}

static scrim_status load_heads(remote *r, scrim_error *err)
{
    const head_weights *weights = &r->files->weights.heads;
    if (weights->labels.data == NULL) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "%s leaves the heads to Scrim, and --model-files has none; it needs " LAYOUT_GGUF_HEADS
                         " or " LAYOUT_WEIGHTS,
                         r->protocol->name);
    }
    r->heads = heads_load(&r->memory, weights);
    return r->memory.failed ? error_no_memory(err) : SCRIM_OK;
}

scrim_status remote_connect(encoder *e, const checkpoint *files, size_t window_tokens, scrim_error *err)
{
    remote *r = (remote *)e;
    fleet *f = &r->fleet;
    r->files = files;
    for (size_t i = 0; i < f->n_servers; i++) {
        TRY(probe_identity(r, &f->servers[i], err));
    }
    const server_protocol *p = r->protocol;
    TRY(p->runs_heads ? SCRIM_OK : load_heads(r, err));
    r->width = r->pass.widest = p->runs_heads ? HEADS_WIDTH : files->weights.shape.hidden;
    r->request_tokens = max_size(p->request_tokens, window_tokens);
    e->kernels = p->name;
    /* Twice what is under way at once, so that servers seldom wait for the last call of a batch. */
    e->best_batch_tokens = 2 * r->request_tokens * p->calls_at_once * f->n_servers;
    for (size_t i = 0; i < f->n_servers; i++) {
        f->servers[i].max_calls = min_size(p->calls_at_once, FLEET_MAX_CALLS_EACH);
        TRY(probe_answers(r, &f->servers[i], window_tokens, err));
    }
    return SCRIM_OK;
}

scrim_status remote_describe(const encoder *e, buf *out, scrim_error *err)
{
    const remote *r = (const remote *)e;
    for (size_t i = 0; i < r->fleet.n_servers; i++) {
        TRY(buf_printf(out, err, "%s ", r->fleet.servers[i].root.ptr));
    }
    return BUF_PUSH(out, r->probe_logits, err);
}
