/* One text through the screen and back, with no request around it. */
#include "gateway/screen/passage.h"

static scrim_status issue_values(const passage *p, screen *s, scrim_error *err)
{
    str body = buf_view(&p->edits.body);
    for (mark m; marks_next(&m, &body);) {
        placeholder name;
        value_facts facts = {m.tag, m.found.kind, m.found.category == SCRIM_SECRET, .is_sent = false};
        TRY(values_issue(&s->values, &name, mark_value(&m, p->in->text), facts, err));
    }
    return SCRIM_OK;
}

scrim_status screen_try(screen *s, gate_decision *out, str text, masked_visitor *visit, void *context, scrim_error *err)
{
    request_text in = {.text = text, .origin = ORIGIN_USER};
    CLEANUP(passages_free) passages one = {0};
    TRY(passages_make(&one, 1, err));
    one.items->in = &in;
    TRY(lists_refresh(s->lists, err));
    TRY(passages_detect(one, s, (client_watch){0}, err));
    TRY(passage_decide_alone(one.items, out, s, err));
    TRY(passages_plan(one, s, err));
    TRY(issue_values(one.items, s, err));
    return passage_show(one.items, s, visit, context, err);
}

static scrim_status look_up(void *context, buf *value, const placeholder *name, bool surely_ours, scrim_error *err)
{
    (void)surely_ours;
    value_facts facts;
    return values_look_up(context, value, &facts, name, err);
}

scrim_status screen_try_restore(screen *s, buf *out, str text, scrim_error *err)
{
    CLEANUP(holdback_free) holdback h = {.style = s->config->style, .look_up = look_up, .context = &s->values};
    TRY(holdback_feed(&h, out, text, err));
    return holdback_finish(&h, out, err);
}
