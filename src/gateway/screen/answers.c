#include "gateway/screen/answers.h"

#include "detect/findings.h"
#include "gate/dump.h"

/* Appends to `out` what is left of `f` outside the `holes`, which are merged. */
static scrim_status subtract(buf *out, scrim_finding f, const buf *holes, size_t *next_hole, scrim_error *err)
{
    const scrim_finding *all = BUF_ITEMS(holes, scrim_finding);
    size_t count = BUF_COUNT(holes, scrim_finding);
    while (*next_hole < count && all[*next_hole].end <= f.start) {
        *next_hole += 1;
    }
    for (size_t i = *next_hole; i < count && all[i].start < f.end; i++) {
        scrim_finding before = f;
        before.end = all[i].start;
        TRY(before.start < before.end ? BUF_PUSH(out, before, err) : SCRIM_OK);
        f.start = min_size(all[i].end, f.end);
    }
    return f.start < f.end ? BUF_PUSH(out, f, err) : SCRIM_OK;
}

/* A span is of the kind of the first finding that it touches. */
static void name_spans(buf *spans, const buf *shown)
{
    const scrim_finding *f = BUF_ITEMS(shown, scrim_finding);
    size_t n_left = BUF_COUNT(shown, scrim_finding);
    for (size_t i = 0; i < BUF_COUNT(spans, scrim_finding); i++) {
        scrim_finding *span = &BUF_ITEMS(spans, scrim_finding)[i];
        for (; n_left > 0 && f->end <= span->start; n_left--) {
            f++;
        }
        bool touches = n_left > 0 && f->start < span->end;
        span->category = touches ? f->category : SCRIM_OTHER;
        span->kind = touches ? f->kind : scrim_category_name(SCRIM_OTHER);
    }
}

scrim_status answer_write(buf *body, const answer *a, size_t text, const buf *shown, scrim_error *err)
{
    CLEANUP(buf_free) buf chosen = {0};
    CLEANUP(buf_free) buf both = {0};
    for (const chosen_span *span = a->spans; span < a->spans + a->n_spans; span++) {
        scrim_finding f = {.start = span->start, .end = span->end, .score = 1};
        TRY(span->text == text ? BUF_PUSH(&chosen, f, err) : SCRIM_OK);
    }
    findings_merge(&chosen);
    name_spans(&chosen, shown);
    for (size_t i = 0, next_hole = 0; i < BUF_COUNT(shown, scrim_finding); i++) {
        scrim_finding cleared = BUF_ITEMS(shown, scrim_finding)[i];
        cleared.score = 0;
        TRY(subtract(&both, cleared, &chosen, &next_hole, err));
    }
    TRY(buf_append(&both, buf_view(&chosen), err));
    findings_sort(&both);
    for (size_t i = 0; i < BUF_COUNT(&both, scrim_finding); i++) {
        TRY(marks_append(body, &(mark){.found = BUF_ITEMS(&both, scrim_finding)[i]}, err));
    }
    return SCRIM_OK;
}

static scrim_status list_marks(buf *out, const passage *p, bool to_be_masked, scrim_error *err)
{
    str body = buf_view(&p->answer);
    for (mark m; marks_next(&m, &body);) {
        m.found.source = SCRIM_FROM_USER;
        TRY((m.found.score > 0) == to_be_masked ? BUF_PUSH(out, m.found, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

static scrim_status collect_chosen(repeat_set *set, const passage *p, scrim_error *err)
{
    str body = buf_view(&p->answer);
    for (mark m; marks_next(&m, &body);) {
        bool is_in_dump = strcmp(m.found.kind, DUMP_KIND) == 0;
        TRY(is_in_dump ? SCRIM_OK : repeat_set_add(set, mark_value(&m, p->in->text), &m.found, err));
    }
    return SCRIM_OK;
}

static scrim_status search_chosen(void *context, buf *findings, scrim_text *text, scrim_error *err)
{
    return repeat_set_search(context, findings, text, err);
}

/* What the user's lists deny cannot be shown by an answer. */
static scrim_status apply(passage *p, scrim_error *err)
{
    CLEANUP(buf_free) buf cleared = {0};
    CLEANUP(buf_free) buf before = p->findings;
    p->findings = (buf){0};
    TRY(list_marks(&cleared, p, false, err));
    findings_sort(&before);
    for (size_t i = 0, next_hole = 0; i < BUF_COUNT(&before, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(&before, scrim_finding)[i];
        TRY(subtract(&p->findings, f, &cleared, &next_hole, err));
    }
    TRY(list_marks(&p->findings, p, true, err));
    TRY(buf_append(&p->findings, buf_view(&p->denied), err));
    findings_merge(&p->findings);
    return SCRIM_OK;
}

scrim_status answers_apply(passages all, scrim_error *err)
{
    CLEANUP(repeat_set_free) repeat_set set = {0};
    for (const passage *p = all.items; p < all.items + all.count; p++) {
        TRY(collect_chosen(&set, p, err));
    }
    for (passage *p = all.items; p < all.items + all.count; p++) {
        bool may_repeat = p->state == PASSAGE_NEW && set.origins.len > 0;
        TRY(may_repeat ? passage_search(p, &p->findings, search_chosen, &set, err) : SCRIM_OK);
        TRY(may_repeat || p->answer.len > 0 ? apply(p, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}
