/* A request's way through the screen, step by step. */
#include "gateway/screen/passage.h"

#include <stdlib.h>

/* The notes are part of what was sent: a change to one costs every open chat its cache and its thinking. Neither shows
 * a whole placeholder, which the model could write back. */
static const char *const notes[] = {
    [SCRIM_STYLE_KEYED] =
        "Private values here are replaced by placeholders such as [PERSON_...] and [CREDENTIAL_...]. Treat each as the "
        "value itself and copy it exactly, brackets included, in text, code, paths and tool calls: the real value is "
        "put back on the user's machine. Never alter, invent or remark on one.",
    [SCRIM_STYLE_UUID] =
        "Private values here are replaced by UUIDs. Treat each as the value itself and copy it exactly, in text, code, "
        "paths and tool calls: the real value is put back on the user's machine. Never alter, invent or remark on one.",
};

scrim_status exchange_open(exchange **out, screen *s, const char *upstream, scrim_error *err)
{
    exchange *x = malloc(sizeof *x);
    if (x == NULL) {
        return error_no_memory(err);
    }
    digest style = {{(uint8_t)s->config->style}};
    *x = (exchange){.screen = s,
                    .upstream = upstream,
                    .scope = history_key(s->history, RECORD_SENT, style, history_hash(s->history, str_from(upstream)))};
    values_enter(&s->values, &x->user);
    *out = x;
    return SCRIM_OK;
}

void exchange_close(exchange *x)
{
    if (x != NULL) {
        values_leave(&x->screen->values, &x->user);
        passages_free(&x->all);
        free(x);
    }
}

static bool may_leave(const verdict *v)
{
    return v->action == ACTION_PASS || v->action == ACTION_MASK;
}

scrim_status exchange_screen(exchange *x, verdict *out, request *req, client_watch watch, scrim_error *err)
{
    screen *s = x->screen;
    *out = (verdict){.action = ACTION_REJECT, .note = s->config->note ? notes[s->config->style] : NULL};
    TRY(passages_recall(x, req, err));
    TRY(passages_detect(x->all, s, watch, err));
    TRY(passages_decide(x->all, out, s, req, err));
    TRY(may_leave(out) ? passages_ask(x, out, req, watch, err) : SCRIM_OK);
    TRY(passages_plan(x->all, s, err));
    /* Also of a request that stays: the local model, which sees every value, may sum it up for the next. */
    TRY(passages_note_values(x->all, s, out->action == ACTION_LOCAL, err));
    if (!may_leave(out)) {
        return SCRIM_OK;
    }
    bool edited;
    TRY(passages_mask(x, &edited, req, err));
    out->action = edited ? ACTION_MASK : ACTION_PASS;
    if (out->reason == NULL) {
        out->reason = edited ? "it holds values that were found before" : "it holds nothing to mask";
    }
    return SCRIM_OK;
}
