/* fleet_run: which server gets which job, and when a job is tried again. */
#include "base/clock.h"
#include "model/remote/transfer.h"

enum { MAX_PAUSES = 3, AVOID_SECONDS = 30, POLL_MILLISECONDS = 50 };
#define FIRST_PAUSE_SECONDS 0.25

/* Holds a job from its first try to its last. */
typedef struct {
    server_call call;
    CURL *easy; /* while a try is under way */
    bool has_job;
    size_t n_failures, n_pauses;
    double not_before;
} lane;

typedef struct {
    fleet *fleet;
    errand errand;
    model_server *servers;
    size_t n_servers;
    lane lanes[FLEET_MAX_SERVERS * FLEET_MAX_CALLS_EACH];
    size_t n_lanes;
    size_t n_taken, n_done;
} work;

static void hang_up(work *w, lane *l)
{
    if (l->easy != NULL) {
        curl_multi_remove_handle(w->fleet->multi, l->easy);
        curl_easy_cleanup(l->easy);
        l->easy = NULL;
        l->call.to->n_calls--;
    }
}

static void work_free(work *w)
{
    for (lane *l = w->lanes; l < w->lanes + w->n_lanes; l++) {
        hang_up(w, l);
        buf_free(&l->call.body);
        buf_free(&l->call.reply);
    }
}

static bool all_are_avoided(const work *w, double now)
{
    bool all = true;
    for (size_t i = 0; i < w->n_servers; i++) {
        all &= w->servers[i].avoided_until > now;
    }
    return all;
}

/* Of two that are as busy, the one whose last failure is longer ago. */
static bool is_better(const model_server *s, const model_server *than)
{
    return than == NULL || s->n_calls < than->n_calls ||
           (s->n_calls == than->n_calls && s->avoided_until < than->avoided_until);
}

/* NULL if each that would do is busy. */
static model_server *choose_server(const work *w, double now)
{
    bool takes_any = all_are_avoided(w, now);
    model_server *best = NULL;
    for (model_server *s = w->servers; s < w->servers + w->n_servers; s++) {
        if (s->n_calls < s->max_calls && (takes_any || s->avoided_until <= now) && is_better(s, best)) {
            best = s;
        }
    }
    return best;
}

static scrim_status start_try(work *w, lane *l, model_server *to, scrim_error *err)
{
    l->call = (server_call){.job = l->call.job, .to = to, .body = l->call.body, .reply = l->call.reply};
    l->call.body.len = l->call.reply.len = 0;
    TRY(w->errand.write(w->errand.context, &l->call, err));
    l->easy = curl_easy_init();
    if (l->easy == NULL) {
        return error_no_memory(err);
    }
    to->n_calls++;
    TRY(transfer_prepare(l->easy, &l->call, w->fleet, err));
    return curl_multi_add_handle(w->fleet->multi, l->easy) == CURLM_OK ? SCRIM_OK : error_no_memory(err);
}

static scrim_status start_tries(work *w, scrim_error *err)
{
    double now = clock_seconds();
    for (lane *l = w->lanes; l < w->lanes + w->n_lanes; l++) {
        if (!l->has_job && w->n_taken < w->errand.n_jobs) {
            *l = (lane){.call = l->call, .has_job = true};
            l->call.job = w->n_taken++;
        }
        model_server *to = l->has_job && l->easy == NULL && l->not_before <= now ? choose_server(w, now) : NULL;
        TRY(to != NULL ? start_try(w, l, to, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

/* The job goes to another server at once. If all have failed of late, it waits first, each time for twice as long. */
static bool plan_retry(work *w, lane *l)
{
    double now = clock_seconds();
    l->call.to->avoided_until = now + AVOID_SECONDS;
    bool must_wait = all_are_avoided(w, now);
    if (++l->n_failures >= w->n_servers + MAX_PAUSES || (must_wait && l->call.needs_other_server)) {
        return false;
    }
    l->not_before = must_wait ? now + FIRST_PAUSE_SECONDS * (1 << min_size(l->n_pauses++, MAX_PAUSES - 1)) : now;
    return true;
}

static scrim_status end_try(work *w, lane *l, CURLcode result, scrim_error *err)
{
    scrim_status status = transfer_finish(l->easy, &l->call, result, w->fleet, err);
    hang_up(w, l);
    status = status == SCRIM_OK ? w->errand.read(w->errand.context, &l->call, err) : status;
    if (status != SCRIM_OK) {
        return l->call.may_pass && plan_retry(w, l) ? SCRIM_OK : status;
    }
    l->call.to->avoided_until = 0;
    l->has_job = false;
    w->n_done++;
    return SCRIM_OK;
}

static scrim_status check_multi(CURLMcode code, scrim_error *err)
{
    return code == CURLM_OK ? SCRIM_OK : error_set(err, SCRIM_ERR_IO, "libcurl failed: %s", curl_multi_strerror(code));
}

/* Ends one try, or waits a little. */
static scrim_status advance(work *w, scrim_error *err)
{
    int count;
    TRY(check_multi(curl_multi_perform(w->fleet->multi, &count), err));
    const CURLMsg *ended = curl_multi_info_read(w->fleet->multi, &count);
    for (lane *l = w->lanes; ended != NULL && l < w->lanes + w->n_lanes; l++) {
        if (l->easy == ended->easy_handle) {
            return end_try(w, l, ended->data.result, err);
        }
    }
    return check_multi(curl_multi_poll(w->fleet->multi, NULL, 0, POLL_MILLISECONDS, NULL), err);
}

scrim_status fleet_run(fleet *f, errand e, scrim_error *err)
{
    CLEANUP(work_free) work w = {.fleet = f, .errand = e};
    w.servers = e.only != NULL ? e.only : f->servers;
    w.n_servers = e.only != NULL ? 1 : f->n_servers;
    for (size_t i = 0; i < w.n_servers; i++) {
        w.n_lanes += w.servers[i].max_calls;
    }
    while (w.n_done < e.n_jobs) {
        TRY(start_tries(&w, err));
        TRY(advance(&w, err));
    }
    return SCRIM_OK;
}
