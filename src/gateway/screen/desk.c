#include "base/clock.h"
#include "base/lock.h"
#include "base/utf8.h"
#include "gateway/screen/desk_parts.h"

#include <time.h>

enum {
    GRACE_SECONDS = 5, /* for a console that is reloaded */
    LOOK_NANOSECONDS = 100 * 1000 * 1000,
    SECOND_NANOSECONDS = 1000 * 1000 * 1000,
};

void desk_attend(desk *d, bool is_open)
{
    HOLD(&d->lock);
    d->n_consoles = is_open ? d->n_consoles + 1 : d->n_consoles - 1;
    d->last_closed = is_open ? d->last_closed : clock_seconds();
}

/* ---- A request's side ---- */

static bool join_queue(desk *d, waiting_request *w)
{
    size_t n_waiting = 0;
    waiting_request **link = &d->first;
    for (; *link != NULL; link = &(*link)->next) {
        n_waiting++;
    }
    if (d->n_consoles == 0 || n_waiting >= DESK_MAX_QUESTIONS) {
        return false;
    }
    w->question.id = ++d->n_asked;
    *link = w;
    d->version++;
    return true;
}

static void leave_queue(desk *d, const waiting_request *w)
{
    for (waiting_request **link = &d->first; *link != NULL; link = &(*link)->next) {
        if (*link == w) {
            *link = w->next;
            d->version++;
            return;
        }
    }
}

/* Nothing tells of a client that hangs up, so it is looked at now and then. */
static void doze(desk *d)
{
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += LOOK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / SECOND_NANOSECONDS;
    until.tv_nsec %= SECOND_NANOSECONDS;
    (void)pthread_cond_timedwait(&d->changed, &d->lock, &until);
}

static wait_end wait_in_queue(desk *d, waiting_request *w, client_watch watch, bool (*is_settled)(void *context))
{
    for (uint64_t n_answers_seen = 0; !w->is_answered; doze(d)) {
        if (watch.is_gone != NULL && watch.is_gone(watch.context)) {
            return WAIT_CLIENT_GONE;
        }
        if (n_answers_seen != d->n_answered && is_settled(w->context)) {
            return WAIT_SETTLED_ELSEWHERE;
        }
        n_answers_seen = d->n_answered;
        if (d->n_consoles == 0 && clock_seconds() > d->last_closed + GRACE_SECONDS) {
            return WAIT_NOBODY_THERE;
        }
        if (clock_seconds() > w->deadline) {
            return WAIT_TIMED_OUT;
        }
    }
    return WAIT_ANSWERED;
}

/* A retry keeps the deadline of the first try, or a client that gives up sooner would never get through. */
static double deadline_for(const desk *d, digest subject, double seconds)
{
    double now = clock_seconds();
    for (const given_up *g = d->lately_given_up; g < d->lately_given_up + DESK_MAX_QUESTIONS; g++) {
        if (str_equal(digest_view(&g->subject), digest_view(&subject)) && now < g->deadline + seconds) {
            return g->deadline;
        }
    }
    return now + seconds;
}

wait_end desk_wait(desk *d, waiting_request *w, double seconds, client_watch watch, bool (*is_settled)(void *context))
{
    HOLD(&d->lock);
    w->deadline = deadline_for(d, w->subject, seconds);
    if (!join_queue(d, w)) {
        return WAIT_NOBODY_THERE;
    }
    wait_end end = wait_in_queue(d, w, watch, is_settled);
    leave_queue(d, w);
    if (end == WAIT_CLIENT_GONE) {
        d->lately_given_up[d->n_given_up++ % DESK_MAX_QUESTIONS] = (given_up){w->subject, w->deadline};
    }
    return end;
}

/* ---- A console's side ---- */

uint64_t desk_version(desk *d)
{
    HOLD(&d->lock);
    return d->version;
}

scrim_status desk_each(desk *d, question_visitor *visit, void *context, scrim_error *err)
{
    HOLD(&d->lock);
    for (waiting_request *w = d->first; w != NULL; w = w->next) {
        w->question.seconds_left = w->deadline - clock_seconds();
        TRY(visit(context, &w->question, err));
    }
    return SCRIM_OK;
}

static scrim_status check_span(const question *q, chosen_span span, scrim_error *err)
{
    str text = span.text < q->n_texts ? q->texts[span.text].text->text : STR("");
    if (span.start >= span.end || span.end > text.len) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "a span is empty, or lies outside its text");
    }
    if (utf8_is_continuation(text.ptr[span.start]) ||
        (span.end < text.len && utf8_is_continuation(text.ptr[span.end]))) {
        return error_set(err, SCRIM_ERR_ARGUMENT,
                         "a span starts or ends inside a character; offsets count UTF-8 bytes");
    }
    return SCRIM_OK;
}

/* `*out` is NULL if no request with that id waits. */
static scrim_status find_for(desk *d, waiting_request **out, uint64_t id, const answer *a, scrim_error *err)
{
    waiting_request *w = d->first;
    while (w != NULL && w->question.id != id) {
        w = w->next;
    }
    *out = w;
    if (w != NULL && a->choice == ANSWER_KEEP_LOCAL && !w->question.can_keep_local) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "no local model is configured; start Scrim with --local");
    }
    for (size_t i = 0; w != NULL && i < a->n_spans; i++) {
        TRY(check_span(&w->question, a->spans[i], err));
    }
    return SCRIM_OK;
}

scrim_status desk_preview(desk *d, bool *found, uint64_t id, const answer *a, masked_visitor *visit, void *context,
                          scrim_error *err)
{
    HOLD(&d->lock);
    waiting_request *w;
    scrim_status status = find_for(d, &w, id, a, err);
    *found = w != NULL;
    return status == SCRIM_OK && w != NULL ? w->preview(w->context, a, visit, context, err) : status;
}

scrim_status desk_answer(desk *d, bool *found, uint64_t id, const answer *a, scrim_error *err)
{
    HOLD(&d->lock);
    waiting_request *w;
    scrim_status status = find_for(d, &w, id, a, err);
    *found = w != NULL;
    if (status != SCRIM_OK || w == NULL) {
        return status;
    }
    TRY(w->accept(w->context, a, err));
    w->is_answered = true;
    d->n_answered++;
    leave_queue(d, w);
    (void)pthread_cond_broadcast(&d->changed);
    return SCRIM_OK;
}
