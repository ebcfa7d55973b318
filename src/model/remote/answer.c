/* From a server's reply to logits. Whatever is not exactly what was asked for fails, as it could decode as clean text.
 */
#include "model/remote/parts.h"
#include "json/numbers.h"
#include "json/tree.h"

typedef struct {
    remote *remote;
    const parcel *parcel;
    server_call *call;
    scrim_error *err;
} reading;

static scrim_status misshapen(const reading *a, const char *fault)
{
    return server_fault(a->err, a->call->to, "did not answer as %s does: %s", a->remote->protocol->name, fault);
}

static size_t count_children(const node *array)
{
    size_t count = 0;
    NODE_EACH (child, node_is(array, NODE_ARRAY) ? array : NULL) {
        count++;
    }
    return count;
}

static scrim_status check_row_count(const reading *a, size_t n_rows, size_t n_tokens)
{
    const server_protocol *p = a->remote->protocol;
    model_server *s = a->call->to;
    if (n_rows == n_tokens) {
        return SCRIM_OK;
    }
    if (n_rows == 1) {
        return server_fault(a->err, s, "pools: it gave one row for %zu tokens; start it with %s", n_tokens,
                            p->pooling_cure);
    }
    if (n_rows == 0 || n_rows > n_tokens || p->split_cure == NULL) {
        return server_fault(a->err, s, "gave %zu rows for %zu tokens", n_rows, n_tokens);
    }
    /* It cuts a sequence when its slots together overflow the context, which one call at a time does not cause. */
    s->max_calls = 1;
    a->call->may_pass = true;
    return server_fault(a->err, s, "gave %zu rows for %zu tokens; start it with %s", n_rows, n_tokens, p->split_cure);
}

static bool all_within(const float *values, size_t count, float least, float most)
{
    size_t i = 0;
    while (i < count && values[i] >= least && values[i] <= most) {
        i++;
    }
    return i == count;
}

static scrim_status read_row(const reading *a, float *out, const node *row)
{
    const remote *r = a->remote;
    if (!numbers_read(out, r->width, row)) {
        return server_fault(a->err, a->call->to,
                            "gave a row that is not %zu finite numbers; it runs another model, or a damaged one",
                            r->width);
    }
    /* llama-server's stand-in for a token that it failed on. */
    if (all_within(out, r->width, 0, 0)) {
        return misshapen(a, "a row is all zeros");
    }
    /* That covers softmax and sigmoid. */
    if (r->protocol->runs_heads && all_within(out, r->width, 0, 1)) {
        return server_fault(a->err, a->call->to, "gave activated values, not logits; start it with %s",
                            "--pooler-config '{\"use_activation\": false}'");
    }
    return SCRIM_OK;
}

static scrim_status make_room(remote *r, const batch *one, scrim_error *err)
{
    if (pass_grow(&r->pass, one)) {
        r->received = pass_rows(&r->pass, r->width);
        r->heads.out = pass_rows(&r->pass, HEADS_WIDTH);
    }
    return pass_begin(&r->pass, one, err);
}

static scrim_status read_sequence(const reading *a, size_t sequence, const node *matrix)
{
    remote *r = a->remote;
    const parcel *p = a->parcel;
    size_t start = p->in->starts[sequence];
    batch one = {p->in->tokens + start, (const size_t[]){0, p->in->starts[sequence + 1] - start}, 1};
    TRY(check_row_count(a, count_children(matrix), batch_tokens(&one)));
    TRY(make_room(r, &one, a->err));
    size_t index = 0;
    NODE_EACH (row, matrix) {
        TRY(read_row(a, row_at(r->received, index++), row));
    }
    if (r->protocol->runs_heads) {
        heads_split(&r->pass, p->logits + start, p->sensitivity + sequence, r->received);
    } else {
        heads_apply(&r->pass, &r->heads, p->logits + start, p->sensitivity + sequence, r->received, (input_norm){0});
    }
    return SCRIM_OK;
}

/* Items say which sequence they answer, and may come in any order. */
static scrim_status read_items(const reading *a, const node *items)
{
    size_t count = a->parcel->end - a->parcel->first;
    if (count_children(items) != count) {
        return misshapen(a, "there is not one result for each sequence");
    }
    CLEANUP(buf_free) buf seen = {0};
    TRY(buf_resize(&seen, count, 1, a->err));
    memset(seen.ptr, 0, count);
    NODE_EACH (item, items) {
        size_t index = node_index(node_member(item, "index"), count);
        if (index >= count || seen.ptr[index]) {
            return misshapen(a, "an index is missing, repeated or out of range");
        }
        seen.ptr[index] = 1;
        TRY(read_sequence(a, a->parcel->first + index, node_member(item, a->remote->protocol->rows_key)));
    }
    return SCRIM_OK;
}

scrim_status answer_read(remote *r, const parcel *p, server_call *call, scrim_error *err)
{
    const reading a = {r, p, call, err};
    if (call->status != 200) {
        const char *meaning = protocol_explain(r->protocol, call->status, buf_view(&call->reply));
        return server_fault(err, call->to, "%s (HTTP %ld)", meaning != NULL ? meaning : "failed; see its log",
                            call->status);
    }
    CLEANUP(tree_free) tree t = {.folds_numbers = true};
    scrim_status scanned = tree_scan(&t, buf_view(&call->reply), "the reply", err);
    if (scanned != SCRIM_OK) {
        return scanned == SCRIM_ERR_MEMORY ? scanned : misshapen(&a, "its reply is not valid JSON");
    }
    const char *key = r->protocol->items_key;
    return read_items(&a, key != NULL ? node_member(tree_root(&t), key) : tree_root(&t));
}
