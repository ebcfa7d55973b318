/* Holds a request whose new texts the gate is unsure of. Without an answer they are masked, and it goes on. */
#include "base/clock.h"
#include "gateway/screen/answers.h"
#include "gateway/screen/refusal.h"

#include <stdio.h>

/* A text or an image that the user is asked about. */
typedef struct {
    size_t index; /* among the request's texts, or its unreads */
    digest hash;
    size_t next_text;
} doubt;

typedef struct {
    exchange *exchange;
    request *req;
    refusals refusals;
    buf texts, unreads; /* of doubt */
    bool is_cancelled, is_kept_local;
    buf draft;                         /* of chosen_span: those of the latest preview */
    buf asked_texts, is_unsure, nouns; /* what the question points to */
} asking;

static void asking_free(asking *a)
{
    refusals_free(&a->refusals);
    buf *lists[] = {&a->texts, &a->unreads, &a->asked_texts, &a->is_unsure, &a->nouns, &a->draft};
    for (size_t i = 0; i < COUNT(lists); i++) {
        buf_free(lists[i]);
    }
}

static digest answer_key(const history *h, digest hash)
{
    return history_key(h, RECORD_ANSWERED, (digest){0}, hash);
}

static scrim_status add_answer(history_batch *b, const history *h, digest hash, str body, scrim_error *err)
{
    return history_batch_add(b, RECORD_ANSWERED, answer_key(h, hash), history_hash(h, body), body, err);
}

/* ---- What is left to ask ---- */

static scrim_status recall_answers(passages all, history *h, scrim_error *err)
{
    CLEANUP(record_free) record answered = {0};
    for (passage *p = all.items; p < all.items + all.count; p++) {
        if (passage_is_undecided(p)) {
            TRY(history_get(h, &answered, answer_key(h, p->hash), err));
            if (!marks_fit(buf_view(&answered.body), p->in->text)) {
                return history_damaged(h, err);
            }
            p->answer.len = 0;
            TRY(buf_append(&p->answer, buf_view(&answered.body), err));
        }
    }
    return answers_apply(all, err);
}

static bool is_unsure(const screen *s, const scrim_finding *f)
{
    return gate_action_for(&s->config->policy, f) == ACTION_ASK && f->source != SCRIM_FROM_USER;
}

static bool is_in_doubt(const screen *s, const passage *p)
{
    bool has_unsure = false;
    for (size_t i = 0; i < BUF_COUNT(&p->findings, scrim_finding); i++) {
        has_unsure |= is_unsure(s, &BUF_ITEMS(&p->findings, scrim_finding)[i]);
    }
    return has_unsure && p->state == PASSAGE_NEW && p->in->origin != ORIGIN_SIDE && p->answer.len == 0;
}

/* What the user has cancelled is treated as what was refused: a retry fails, and after newer words it is masked. */
static scrim_status recall_cancel(asking *a, refusal_state *state, doubt d, scrim_error *err)
{
    TRY(refusals_recall(&a->refusals, state, d.hash, d.next_text, err));
    a->is_cancelled |= *state == REFUSED;
    return SCRIM_OK;
}

static scrim_status add_doubt(asking *a, buf *list, doubt d, scrim_error *err)
{
    refusal_state state;
    TRY(recall_cancel(a, &state, d, err));
    return state == NOT_REFUSED ? BUF_PUSH(list, d, err) : SCRIM_OK;
}

static size_t count_unreads_to_ask(const asking *a, const request_unread **unreads)
{
    size_t count;
    *unreads = request_unreads(a->req, &count);
    return a->exchange->screen->config->unread == ACTION_ASK ? count : 0;
}

static scrim_status list_doubts(asking *a, scrim_error *err)
{
    screen *s = a->exchange->screen;
    passages all = a->exchange->all;
    CLEANUP(map_free) map listed = {0};
    for (size_t i = 0; i < all.count; i++) {
        const passage *p = &all.items[i];
        if (p->state == PASSAGE_NEW && p->answer.len > 0) {
            TRY(recall_cancel(a, &(refusal_state){0}, (doubt){i, p->hash, i + 1}, err));
        } else if (is_in_doubt(s, p) && !map_get(&listed, NULL, digest_view(&p->hash))) {
            TRY(map_put(&listed, digest_view(&p->hash), i, err));
            TRY(add_doubt(a, &a->texts, (doubt){i, p->hash, i + 1}, err));
        }
    }
    const request_unread *unreads;
    CLEANUP(record_free) record answered = {0};
    for (size_t i = 0; i < count_unreads_to_ask(a, &unreads); i++) {
        doubt d = {i, history_hash(s->history, unreads[i].bytes), unreads[i].next_text};
        TRY(history_get(s->history, &answered, answer_key(s->history, d.hash), err));
        TRY(answered.found ? SCRIM_OK : add_doubt(a, &a->unreads, d, err));
    }
    return SCRIM_OK;
}

/* ---- The answer ---- */

static scrim_status copy_passages(passages *out, passages all, scrim_error *err)
{
    TRY(passages_make(out, all.count, err));
    for (size_t i = 0; i < all.count; i++) {
        const passage *from = &all.items[i];
        passage *p = &out->items[i];
        *p = (passage){.in = from->in, .state = from->state};
        TRY(p->state != PASSAGE_SENT ? unescape(&p->view, p->in->text, err) : SCRIM_OK);
        TRY(buf_append(&p->edits.body, buf_view(&from->edits.body), err));
        TRY(buf_append(&p->findings, buf_view(&from->findings), err));
        TRY(buf_append(&p->denied, buf_view(&from->denied), err));
        TRY(buf_append(&p->answer, buf_view(&from->answer), err));
    }
    return SCRIM_OK;
}

static scrim_status keep_draft(asking *a, const answer *given, scrim_error *err)
{
    a->draft.len = 0;
    return buf_append(&a->draft, (str){(const char *)given->spans, given->n_spans * sizeof *given->spans}, err);
}

/* It takes a copy of the request through the same steps that the answer would. */
static scrim_status preview(void *context, const answer *given, masked_visitor *visit, void *visit_context,
                            scrim_error *err)
{
    asking *a = context;
    const doubt *texts = BUF_ITEMS(&a->texts, doubt);
    CLEANUP(passages_free) passages copy = {0};
    TRY(keep_draft(a, given, err));
    TRY(copy_passages(&copy, a->exchange->all, err));
    for (size_t i = 0; i < BUF_COUNT(&a->texts, doubt); i++) {
        passage *p = &copy.items[texts[i].index];
        TRY(answer_write(&p->answer, given, i, &p->findings, err));
    }
    TRY(answers_apply(copy, err));
    TRY(passages_plan(copy, a->exchange->screen, err));
    for (size_t i = 0; i < BUF_COUNT(&a->texts, doubt); i++) {
        TRY(passage_show(&copy.items[texts[i].index], a->exchange->screen, visit, visit_context, err));
    }
    return SCRIM_OK;
}

static bool draft_masks_more(const asking *a)
{
    for (size_t i = 0; i < BUF_COUNT(&a->draft, chosen_span); i++) {
        chosen_span span = BUF_ITEMS(&a->draft, chosen_span)[i];
        const asked_text *t = &BUF_ITEMS(&a->asked_texts, asked_text)[span.text];
        bool was_found = false;
        for (size_t f = 0; f < t->n_findings; f++) {
            was_found |= t->findings[f].start <= span.start && span.end <= t->findings[f].end;
        }
        if (!was_found) {
            return true;
        }
    }
    return false;
}

static scrim_status add_findings_to_draft(asking *a, scrim_error *err)
{
    const asked_text *texts = BUF_ITEMS(&a->asked_texts, asked_text);
    for (size_t i = 0; i < BUF_COUNT(&a->asked_texts, asked_text); i++) {
        for (size_t f = 0; f < texts[i].n_findings; f++) {
            chosen_span found = {i, texts[i].findings[f].start, texts[i].findings[f].end};
            TRY(BUF_PUSH(&a->draft, found, err));
        }
    }
    return SCRIM_OK;
}

static scrim_status note_choice(asking *a, history_batch *b, answer_choice choice, doubt d, str body, scrim_error *err)
{
    history *h = a->exchange->screen->history;
    if (choice == ANSWER_CANCEL) {
        return refusals_add(&a->refusals, b, d.hash, err);
    }
    if (choice == ANSWER_KEEP_LOCAL) {
        return history_batch_add(b, RECORD_KEPT_LOCAL, local_key(h, d.hash), (digest){0}, STR(""), err);
    }
    return add_answer(b, h, d.hash, body, err);
}

static scrim_status note_texts(asking *a, history_batch *b, const answer *given, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(&a->texts, doubt); i++) {
        doubt d = BUF_ITEMS(&a->texts, doubt)[i];
        CLEANUP(buf_free) buf body = {0};
        TRY(answer_write(&body, given, i, &a->exchange->all.items[d.index].findings, err));
        TRY(note_choice(a, b, given->choice, d, buf_view(&body), err));
    }
    return SCRIM_OK;
}

/* Without an approval nothing is unmasked, but what the user had begun to mask is, whenever the text leaves. */
static scrim_status note_draft(asking *a, history_batch *b, scrim_error *err)
{
    if (!draft_masks_more(a)) {
        return SCRIM_OK;
    }
    TRY(add_findings_to_draft(a, err));
    answer safest = {ANSWER_SEND, BUF_ITEMS(&a->draft, chosen_span), BUF_COUNT(&a->draft, chosen_span), false};
    return note_texts(a, b, &safest, err);
}

/* An answer goes by way of the history, so it holds for a retry, for a twin that waits, and wherever the text moves. */
static scrim_status accept(void *context, const answer *given, scrim_error *err)
{
    asking *a = context;
    CLEANUP(history_batch_free) history_batch b = {0};
    TRY(keep_draft(a, given, err));
    TRY(given->choice != ANSWER_SEND ? note_draft(a, &b, err) : SCRIM_OK);
    TRY(note_texts(a, &b, given, err));
    for (size_t i = 0; i < BUF_COUNT(&a->unreads, doubt); i++) {
        str body = given->sends_unreads ? STR("1") : STR("");
        TRY(note_choice(a, &b, given->choice, BUF_ITEMS(&a->unreads, doubt)[i], body, err));
    }
    TRY(history_commit(a->exchange->screen->history, &b, err));
    a->is_cancelled = given->choice == ANSWER_CANCEL;
    a->is_kept_local = given->choice == ANSWER_KEEP_LOCAL;
    return SCRIM_OK;
}

/* Notes any cancel or wish to keep local on the way. */
static scrim_status count_unanswered(asking *a, size_t *count, const buf *doubts, scrim_error *err)
{
    history *h = a->exchange->screen->history;
    CLEANUP(record_free) record r = {0};
    for (size_t i = 0; i < BUF_COUNT(doubts, doubt); i++) {
        doubt d = BUF_ITEMS(doubts, doubt)[i];
        TRY(recall_cancel(a, &(refusal_state){0}, d, err));
        TRY(history_get(h, &r, local_key(h, d.hash), err));
        a->is_kept_local |= r.found && a->exchange->screen->config->policy.has_local_model;
        TRY(history_get(h, &r, answer_key(h, d.hash), err));
        *count += !r.found;
    }
    return SCRIM_OK;
}

static bool is_settled(void *context)
{
    asking *a = context;
    size_t n_open = 0;
    return count_unanswered(a, &n_open, &a->texts, NULL) == SCRIM_OK &&
           count_unanswered(a, &n_open, &a->unreads, NULL) == SCRIM_OK &&
           (n_open == 0 || a->is_cancelled || a->is_kept_local);
}

/* ---- The wait ---- */

static scrim_status write_question(question *q, asking *a, scrim_error *err)
{
    const screen *s = a->exchange->screen;
    for (size_t i = 0; i < BUF_COUNT(&a->texts, doubt); i++) {
        const passage *p = &a->exchange->all.items[BUF_ITEMS(&a->texts, doubt)[i].index];
        asked_text t = {p->in, BUF_ITEMS(&p->findings, scrim_finding), NULL, BUF_COUNT(&p->findings, scrim_finding)};
        for (size_t f = 0; f < t.n_findings; f++) {
            bool unsure = is_unsure(s, &t.findings[f]);
            TRY(BUF_PUSH(&a->is_unsure, unsure, err));
        }
        TRY(BUF_PUSH(&a->asked_texts, t, err));
    }
    asked_text *texts = BUF_ITEMS(&a->asked_texts, asked_text);
    q->texts = texts;
    q->n_texts = BUF_COUNT(&a->asked_texts, asked_text);
    for (size_t i = 0, first = 0; i < q->n_texts; first += texts[i++].n_findings) {
        texts[i].is_unsure = BUF_ITEMS(&a->is_unsure, bool) + first;
    }
    const request_unread *unreads;
    (void)count_unreads_to_ask(a, &unreads);
    for (size_t i = 0; i < BUF_COUNT(&a->unreads, doubt); i++) {
        TRY(BUF_PUSH(&a->nouns, unreads[BUF_ITEMS(&a->unreads, doubt)[i].index].noun, err));
    }
    q->unreads = BUF_ITEMS(&a->nouns, const char *);
    q->n_unreads = BUF_COUNT(&a->nouns, const char *);
    return SCRIM_OK;
}

static scrim_status accept_draft(asking *a, scrim_error *err)
{
    CLEANUP(history_batch_free) history_batch b = {0};
    TRY(note_draft(a, &b, err));
    return history_commit(a->exchange->screen->history, &b, err);
}

static scrim_status hold(asking *a, verdict *out, client_watch watch, scrim_error *err)
{
    screen *s = a->exchange->screen;
    waiting_request w = {.question = {.client = watch.name != NULL ? watch.name : "",
                                      .upstream = a->exchange->upstream,
                                      .can_keep_local = s->config->policy.has_local_model},
                         .subject = BUF_ITEMS(a->texts.len > 0 ? &a->texts : &a->unreads, doubt)->hash,
                         .preview = preview,
                         .accept = accept,
                         .context = a};
    TRY(write_question(&w.question, a, err));
    double start = clock_seconds();
    wait_end end = desk_wait(&s->desk, &w, (double)s->config->ask_seconds, watch, is_settled);
    out->held_seconds = w.question.id != 0 ? clock_seconds() - start : 0;
    bool is_answered = end == WAIT_ANSWERED || end == WAIT_SETTLED_ELSEWHERE;
    TRY(is_answered ? SCRIM_OK : accept_draft(a, err));
    if (end == WAIT_CLIENT_GONE) {
        return error_set(err, SCRIM_ERR_SCAN, "the client hung up while its request waited for consent");
    }
    if (end != WAIT_NOBODY_THERE) {
        out->reason = end == WAIT_TIMED_OUT ? "nobody answered in time" : "you approved it";
    }
    return w.question.id != 0 ? recall_answers(a->exchange->all, s->history, err) : SCRIM_OK;
}

/* One that was left out for want of an answer stays out, or the history would change. */
static scrim_status settle_unreads(asking *a, scrim_error *err)
{
    screen *s = a->exchange->screen;
    const request_unread *unreads;
    CLEANUP(history_batch_free) history_batch b = {0};
    CLEANUP(record_free) record answered = {0};
    for (size_t i = 0; i < count_unreads_to_ask(a, &unreads); i++) {
        digest hash = history_hash(s->history, unreads[i].bytes);
        TRY(history_get(s->history, &answered, answer_key(s->history, hash), err));
        TRY(answered.found ? SCRIM_OK : add_answer(&b, s->history, hash, STR(""), err));
        TRY(answered.body.len > 0 ? screen_count_unread(s, hash, err) : request_leave_out(a->req, i, err));
    }
    return history_commit(s->history, &b, err);
}

scrim_status passages_ask(exchange *x, verdict *out, request *req, client_watch watch, scrim_error *err)
{
    screen *s = x->screen;
    CLEANUP(asking_free) asking a = {.exchange = x, .req = req, .refusals = {.history = s->history, .all = x->all}};
    TRY(recall_answers(x->all, s->history, err));
    TRY(s->config->unattended ? SCRIM_OK : list_doubts(&a, err));
    bool has_doubts = a.texts.len > 0 || a.unreads.len > 0;
    TRY(has_doubts && !a.is_cancelled ? hold(&a, out, watch, err) : SCRIM_OK);
    if (a.is_cancelled) {
        out->action = ACTION_REJECT;
        out->reason = "you cancelled it";
        (void)snprintf(out->message, sizeof out->message,
                       "Scrim sent nothing, because you cancelled this request in its console. Take the text out, or "
                       "send another message in the same chat to go on with it masked.");
    } else if (a.is_kept_local) {
        out->action = ACTION_LOCAL;
        out->reason = "you kept it local";
    }
    return a.is_cancelled || a.is_kept_local ? SCRIM_OK : settle_unreads(&a, err);
}
