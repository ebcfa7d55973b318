#include "base/lock.h"
#include "gateway/screen/passage.h"

#include <signal.h>
#include <stdlib.h>

enum { SWEEP_SECONDS = 300 };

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

/* ---- Letting go of what is old, also while no request comes ---- */

static bool sleep_until_sweep(screen *s)
{
    struct timespec deadline = {.tv_sec = time(NULL) + SWEEP_SECONDS};
    HOLD(&s->lock);
    while (!s->is_closing && pthread_cond_timedwait(&s->closing, &s->lock, &deadline) == 0) {
    }
    return !s->is_closing;
}

/* A sweep that fails is made again, and the next request tells of a fault that lasts. */
static void *sweep(void *context)
{
    screen *s = context;
    while (sleep_until_sweep(s)) {
        if (values_expire(&s->values, time(NULL), NULL) == SCRIM_OK) {
            (void)!history_prune(s->history, time(NULL), HISTORY_MAX_BYTES, NULL);
        }
    }
    return NULL;
}

/* Signals are for the program's own threads. */
static scrim_status start_sweeper(screen *s, scrim_error *err)
{
    sigset_t all;
    sigset_t before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    s->has_sweeper = pthread_create(&s->sweeper, NULL, sweep, s) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return s->has_sweeper ? SCRIM_OK : error_set(err, SCRIM_ERR_MEMORY, "cannot start a thread");
}

static void stop_sweeper(screen *s)
{
    {
        HOLD(&s->lock);
        s->is_closing = true;
        (void)pthread_cond_signal(&s->closing);
    }
    (void)pthread_join(s->sweeper, NULL);
}

/* ---- The screen ---- */

/* A model where there was none makes a policy stricter; another model does not, so history outlasts an upgrade. */
static scrim_status stamp_policy(screen *s, const scrim_detector *detector, scrim_error *err)
{
    CLEANUP(buf_free) buf description = {0};
    TRY(buf_printf(&description, err, "%d", detector->model.encoder != NULL));
    TRY(policy_describe(&description, &s->config->policy, err));
    s->policy_stamp = history_hash(s->history, buf_view(&description));
    return SCRIM_OK;
}

static scrim_status open_parts(screen *s, scrim_detector *detector, scrim_error *err)
{
    TRY(history_open(&s->history, err));
    TRY(history_prune(s->history, time(NULL), HISTORY_MAX_BYTES, err));
    s->values = (values){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .key = history_secret(s->history),
                         .style = s->config->style,
                         .max_bytes = VALUES_MAX_BYTES};
    known_init(&s->known, s->history);
    TRY(stamp_policy(s, detector, err));
    TRY(paragraph_reader_init(&s->paragraphs, &detector->model, s->history, err));
    return start_sweeper(s, err);
}

scrim_status screen_open(screen **out, const config *c, scrim_detector *detector, scrim_vault *vault, scrim_error *err)
{
    if (c->style != SCRIM_STYLE_KEYED && c->style != SCRIM_STYLE_UUID) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the gateway's style is keyed or uuid");
    }
    screen *s = malloc(sizeof *s);
    if (s == NULL) {
        return error_no_memory(err);
    }
    *s = (screen){.config = c,
                  .rules_lock = PTHREAD_MUTEX_INITIALIZER,
                  .rules = detector->rules,
                  .vault_lock = PTHREAD_MUTEX_INITIALIZER,
                  .vault = vault,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .closing = PTHREAD_COND_INITIALIZER};
    scrim_status status = open_parts(s, detector, err);
    if (status != SCRIM_OK) {
        screen_close(s);
        return status;
    }
    *out = s;
    return SCRIM_OK;
}

void screen_close(screen *s)
{
    if (s == NULL) {
        return;
    }
    if (s->has_sweeper) {
        stop_sweeper(s);
    }
    map_free(&s->unread_seen);
    map_free(&s->unrestored_seen);
    known_free(&s->known);
    values_free(&s->values);
    history_close(s->history);
    free(s);
}

screen_counts screen_count(screen *s)
{
    screen_counts counts = {.n_scanned_bytes = s->paragraphs.n_scanned_bytes};
    for (placeholder_tag tag = 0; tag < COUNT(counts.n_masked); tag++) {
        counts.n_masked[tag] = values_count(&s->values, tag);
    }
    HOLD(&s->lock);
    counts.n_unread = s->unread_seen.count;
    counts.n_unrestored = s->unrestored_seen.count;
    return counts;
}

/* ---- An exchange ---- */

scrim_status exchange_open(exchange **out, screen *s, const char *upstream, scrim_error *err)
{
    exchange *x = malloc(sizeof *x);
    if (x == NULL) {
        return error_no_memory(err);
    }
    digest style = {{(uint8_t)s->config->style}};
    *x = (exchange){.screen = s,
                    .scope = history_key(s->history, RECORD_SENT, style, history_hash(s->history, str_from(upstream)))};
    values_enter(&s->values, &x->user);
    *out = x;
    return SCRIM_OK;
}

void exchange_close(exchange *x)
{
    if (x != NULL) {
        values_leave(&x->screen->values, &x->user);
        free(x);
    }
}

scrim_status exchange_screen(exchange *x, verdict *out, request *req, client_watch watch, scrim_error *err)
{
    screen *s = x->screen;
    *out = (verdict){.action = ACTION_REJECT, .note = s->config->note ? notes[s->config->style] : NULL};
    CLEANUP(passages_free) passages all = {0};
    TRY(passages_recall(&all, x, req, err));
    TRY(passages_detect(all, s, watch, err));
    TRY(passages_decide(all, out, s, req, err));
    if (out->action == ACTION_MASK) {
        bool edited;
        TRY(passages_mask(all, &edited, s, req, err));
        out->action = edited ? ACTION_MASK : ACTION_PASS;
    }
    return SCRIM_OK;
}
