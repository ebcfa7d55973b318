/* Texts as they are once masked, and what was found in them. */
#include "gateway/screen/passage.h"

str passage_spell(spelling *room, const passage *p, const mark *edit, const placeholder *name)
{
    if (p->in->is_number) {
        *room = placeholder_spell_number(name, true);
        return (str){room->text + 1, strlen(room->text) - 2}; /* the quotes are the protocol's */
    }
    *room = placeholder_spell(name, SCRIM_FORMAT_TEXT);
    return edit->spelling.len > 0 ? edit->spelling : str_from(room->text);
}

scrim_status passage_show(const passage *p, const screen *s, masked_visitor *visit, void *context, scrim_error *err)
{
    CLEANUP(buf_free) buf text = {0};
    CLEANUP(buf_free) buf spans = {0};
    str body = buf_view(&p->edits.body);
    size_t at = 0;
    for (mark m; marks_next(&m, &body); at = m.found.end) {
        placeholder name = values_name(&s->values, mark_value(&m, p->in->text), m.tag);
        spelling room;
        TRY(buf_append(&text, str_slice(p->in->text, at, m.found.start), err));
        masked_span span = {.start = text.len, .found = m.found};
        TRY(buf_append(&text, passage_spell(&room, p, &m, &name), err));
        span.end = text.len;
        TRY(BUF_PUSH(&spans, span, err));
    }
    TRY(buf_append(&text, str_slice(p->in->text, at, p->in->text.len), err));
    masked_text shown = {p->in->origin, buf_view(&text), BUF_ITEMS(&spans, masked_span),
                         BUF_COUNT(&spans, masked_span)};
    return visit(context, &shown, err);
}

scrim_status exchange_each_new_text(const exchange *x, masked_visitor *visit, void *context, scrim_error *err)
{
    for (const passage *p = x->all.items; p < x->all.items + x->all.count; p++) {
        bool is_news = p->state == PASSAGE_NEW && (p->in->origin != ORIGIN_SIDE || p->edits.body.len > 0);
        TRY(is_news ? passage_show(p, x->screen, visit, context, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

scrim_status kind_counts_add(buf *counts, kind_count more, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(counts, kind_count); i++) {
        kind_count *c = &BUF_ITEMS(counts, kind_count)[i];
        if (c->category == more.category && strcmp(c->kind, more.kind) == 0) {
            c->count += more.count;
            return SCRIM_OK;
        }
    }
    return BUF_PUSH(counts, more, err);
}

scrim_status exchange_count_kinds(const exchange *x, buf *out, scrim_error *err)
{
    for (const passage *p = x->all.items; p < x->all.items + x->all.count; p++) {
        for (size_t i = 0; i < BUF_COUNT(&p->findings, scrim_finding) && p->state == PASSAGE_NEW; i++) {
            const scrim_finding *f = &BUF_ITEMS(&p->findings, scrim_finding)[i];
            TRY(kind_counts_add(out, (kind_count){f->kind, f->category, 1}, err));
        }
    }
    return SCRIM_OK;
}
