#include "gateway/activity/recent.h"

typedef struct {
    text_origin origin;
    size_t bytes_end, spans_end;
} text_end;

scrim_status sent_copy_add_text(void *context, const masked_text *t, scrim_error *err)
{
    sent_copy *copy = context;
    TRY(buf_append(&copy->bytes, t->text, err));
    TRY(buf_append(&copy->spans, (str){(const char *)t->spans, t->n_spans * sizeof *t->spans}, err));
    text_end end = {t->origin, copy->bytes.len, BUF_COUNT(&copy->spans, masked_span)};
    return BUF_PUSH(&copy->texts, end, err);
}

scrim_status sent_copy_each_text(const sent_copy *copy, masked_visitor *visit, void *context, scrim_error *err)
{
    text_end start = {0};
    for (size_t i = 0; i < BUF_COUNT(&copy->texts, text_end); i++) {
        text_end end = BUF_ITEMS(&copy->texts, text_end)[i];
        size_t n_spans = end.spans_end - start.spans_end;
        masked_text t = {end.origin, str_slice(buf_view(&copy->bytes), start.bytes_end, end.bytes_end),
                         n_spans > 0 ? BUF_ITEMS(&copy->spans, masked_span) + start.spans_end : NULL, n_spans};
        TRY(visit(context, &t, err));
        start = end;
    }
    return SCRIM_OK;
}

void sent_copy_free(sent_copy *copy)
{
    buf_free(&copy->body);
    buf_free(&copy->texts);
    buf_free(&copy->bytes);
    buf_free(&copy->spans);
    copy->is_kept = false;
}

static size_t size_of(const sent_copy *copy)
{
    return copy->body.capacity + copy->texts.capacity + copy->bytes.capacity + copy->spans.capacity;
}

static void drop_copy(recent *r, uint64_t id)
{
    sent_copy *copy = &r->ring[id % RECENT_MAX_EVENTS].copy;
    r->n_bytes -= size_of(copy);
    sent_copy_free(copy);
}

scrim_status recent_add(recent *r, const event *e, sent_copy *copy, scrim_error *err)
{
    buf kinds = {0};
    TRY(buf_append(&kinds, (str){(const char *)e->kinds, e->n_kinds * sizeof *e->kinds}, err));
    if (size_of(copy) > RECENT_MAX_BYTES) {
        sent_copy_free(copy);
    }
    recent_event *slot = &r->ring[++r->last_id % RECENT_MAX_EVENTS];
    drop_copy(r, r->last_id);
    buf_free(&slot->kinds);
    *slot = (recent_event){*e, kinds, *copy};
    slot->event.id = r->last_id;
    slot->event.kinds = BUF_ITEMS(&kinds, kind_count);
    r->n_bytes += size_of(copy);
    *copy = (sent_copy){0};
    for (uint64_t id = recent_first_id(r); r->n_bytes > RECENT_MAX_BYTES; id++) {
        drop_copy(r, id);
    }
    return SCRIM_OK;
}

uint64_t recent_first_id(const recent *r)
{
    return r->last_id > RECENT_MAX_EVENTS ? r->last_id - RECENT_MAX_EVENTS + 1 : 1;
}

const recent_event *recent_find(const recent *r, uint64_t id)
{
    return id >= recent_first_id(r) && id <= r->last_id ? &r->ring[id % RECENT_MAX_EVENTS] : NULL;
}

void recent_free(recent *r)
{
    for (size_t i = 0; i < RECENT_MAX_EVENTS; i++) {
        buf_free(&r->ring[i].kinds);
        sent_copy_free(&r->ring[i].copy);
    }
}
