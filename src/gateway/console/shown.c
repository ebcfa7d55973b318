#include "gateway/console/shown.h"

scrim_status answer_array(call *c, const char *name, json_t *array, scrim_error *err)
{
    return call_answer(c, json_pack("{sO}", name, array), err);
}

const char *origin_name(text_origin origin)
{
    static const char *const names[] = {"system", "user", "assistant", "tool", "side"};
    return names[origin];
}

json_t *shown_finding(const scrim_finding *f)
{
    return json_pack("{sI sI ss ss sf ss}", "start", (json_int_t)f->start, "end", (json_int_t)f->end, "category",
                     scrim_category_name(f->category), "kind", f->kind, "score", (double)f->score, "source",
                     scrim_source_name(f->source));
}

scrim_status collect_masked(void *context, const masked_text *t, scrim_error *err)
{
    json_auto_t *spans = json_array();
    for (size_t i = 0; i < t->n_spans; i++) {
        const masked_span *s = &t->spans[i];
        json_t *span = json_pack("{sI sI so}", "start", (json_int_t)s->start, "end", (json_int_t)s->end, "found",
                                 shown_finding(&s->found));
        TRY(array_push(spans, span, err));
    }
    return array_push(
        context,
        json_pack("{ss ss% sO}", "origin", origin_name(t->origin), "text", t->text.ptr, t->text.len, "spans", spans),
        err);
}
