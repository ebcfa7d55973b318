/* The checks at the start. They send made-up tokens, so no text reaches a server that fails them. */
#include "model/remote/parts.h"
#include "json/numbers.h"
#include "json/tree.h"

enum { LISTING_MAX_BYTES = 1 << 20, LEAST_BITS_PER_WEIGHT = 8, SAME_START_TOKENS = 4 };

/* Relative distances between logits. A causal model's first rows move by rounding at most. Q8_0 is 0.02 from F16, and
 * other weights about 1. */
#define CAUSAL_MOST_DISTANCE 0.001
#define SAME_MODEL_MOST_DISTANCE 0.2

static scrim_status ask_for_models(void *context, server_call *call, scrim_error *err)
{
    (void)context;
    (void)err;
    call->path = "/v1/models";
    call->reply.max_len = LISTING_MAX_BYTES;
    return SCRIM_OK;
}

/* llama-server's facts. One that is missing is NAN, and passes. */
static scrim_status check_weights(const remote *r, const model_server *s, const node *meta, scrim_error *err)
{
    const qwen3_shape *ours = &r->files->weights.shape;
    float hidden = numbers_read_one(node_member(meta, "n_embd"));
    float vocabulary = numbers_read_one(node_member(meta, "n_vocab"));
    if (fabsf(hidden - (float)ours->hidden) > 0 || vocabulary < (float)ours->vocabulary ||
        vocabulary > (float)(ours->vocabulary + CHECKPOINT_SPARE_ROWS_MAX)) {
        return server_fault(err, s, "runs another model than the one whose files are here, %zu wide with %zu tokens",
                            ours->hidden, ours->vocabulary);
    }
    float bits = 8 * numbers_read_one(node_member(meta, "size")) / numbers_read_one(node_member(meta, "n_params"));
    if (bits < LEAST_BITS_PER_WEIGHT) {
        return server_fault(err, s, "has weights of %.1f bits, too few for PII-Tracer; give it F16, BF16 or Q8_0",
                            (double)bits);
    }
    return SCRIM_OK;
}

static scrim_status read_models(void *context, server_call *call, scrim_error *err)
{
    remote *r = context;
    CLEANUP(tree_free) tree t = {0};
    bool is_json = call->status == 200 && tree_scan(&t, buf_view(&call->reply), "the reply", NULL) == SCRIM_OK;
    const node *card = node_first(node_member(is_json ? tree_root(&t) : NULL, "data"));
    const node *name = node_member(card, "id");
    const server_protocol *p = protocol_find(node_read_word(node_member(card, "owned_by")).text);
    if (p == NULL || !node_is(name, NODE_STRING)) {
        return server_fault(err, call->to, "is neither llama-server nor vLLM, by its answer to /v1/models (HTTP %ld)",
                            call->status);
    }
    if (r->protocol != NULL && r->protocol != p) {
        return server_fault(err, call->to, "is %s, and the first is %s; name servers of one kind", p->name,
                            r->protocol->name);
    }
    r->protocol = p;
    TRY(check_weights(r, call->to, node_member(card, "meta"), err));
    return buf_printf(&call->to->model_name, err, "%.*s", (int)name->len, name->ptr);
}

scrim_status probe_identity(remote *r, model_server *s, scrim_error *err)
{
    return fleet_run(&r->fleet, (errand){1, s, ask_for_models, read_models, r}, err);
}

/* The same ids for every `variant` up to SAME_START_TOKENS, and others from there. They start from the highest, which
 * a model with a smaller vocabulary refuses. */
static scrim_status ask_made_up(remote *r, model_server *s, buf *logits, size_t n_tokens, size_t variant,
                                scrim_error *err)
{
    CLEANUP(buf_free) buf tokens = {0};
    size_t vocabulary = r->files->weights.shape.vocabulary;
    for (size_t i = 0; i < n_tokens; i++) {
        size_t step = i < SAME_START_TOKENS ? i : i + variant * n_tokens;
        token made_up = {.id = (uint32_t)(vocabulary - 1 - step * 2654435761U % vocabulary)};
        TRY(BUF_PUSH(&tokens, made_up, err));
    }
    TRY(buf_resize(logits, n_tokens, SCRIM_LABELS * sizeof(float), err));
    float sensitivity;
    batch one = {BUF_ITEMS(&tokens, token), (const size_t[]){0, n_tokens}, 1};
    return remote_ask(r, s, (void *)logits->ptr, &sensitivity, &one, err);
}

static bool are_close(const float *a, const float *b, size_t n_rows, double most_distance)
{
    double apart = 0;
    double size = 0;
    for (size_t i = 0; i < n_rows * SCRIM_LABELS; i++) {
        apart += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
        size += (double)a[i] * a[i];
    }
    return apart <= size * most_distance * most_distance;
}

scrim_status probe_answers(remote *r, model_server *s, size_t window_tokens, scrim_error *err)
{
    CLEANUP(buf_free) buf first = {0};
    CLEANUP(buf_free) buf other = {0};
    /* In requests of their own, since a place in a batch can change the rounding. */
    TRY(ask_made_up(r, s, &first, PROBE_TOKENS, 0, err));
    TRY(ask_made_up(r, s, &other, PROBE_TOKENS, 1, err));
    if (are_close(BUF_ITEMS(&first, float), BUF_ITEMS(&other, float), SAME_START_TOKENS, CAUSAL_MOST_DISTANCE)) {
        return server_fault(err, s, "is causal: no token sees those after it; if it runs PII-Tracer, start it with %s",
                            r->protocol->causal_cure);
    }
    if (s == r->fleet.servers) {
        memcpy(r->probe_logits, first.ptr, sizeof r->probe_logits);
    }
    if (!are_close((const float *)r->probe_logits, BUF_ITEMS(&first, float), PROBE_TOKENS, SAME_MODEL_MOST_DISTANCE)) {
        return server_fault(err, s, "runs other weights than the one at %.160s", r->fleet.servers[0].root.ptr);
    }
    return ask_made_up(r, s, &other, window_tokens, 0, err);
}
