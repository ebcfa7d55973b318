#include "gateway/activity/metrics.h"

static const double bounds[METRICS_BUCKETS] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 120};

scrim_status metrics_count(metrics *m, const event *e, scrim_error *err)
{
    for (size_t i = 0; i < e->n_kinds; i++) {
        TRY(kind_counts_add(&m->kinds, e->kinds[i], err));
    }
    for (size_t i = 0; i < METRICS_BUCKETS; i++) {
        m->n_within[i] += e->added_seconds <= bounds[i];
    }
    m->n_requests[e->action]++;
    m->added_seconds += e->added_seconds;
    m->n_held += e->held_seconds > 0;
    m->held_seconds += e->held_seconds;
    return SCRIM_OK;
}

static scrim_status begin_family(buf *out, const char *name, const char *type, const char *help, scrim_error *err)
{
    return buf_printf(out, err, "# HELP scrim_%s %s\n# TYPE scrim_%s %s\n", name, help, name, type);
}

static scrim_status write_requests(const metrics *m, buf *out, scrim_error *err)
{
    static const gate_action outcomes[] = {ACTION_PASS, ACTION_MASK, ACTION_LOCAL, ACTION_REJECT};
    TRY(begin_family(out, "requests_total", "counter", "Requests that were decided on.", err));
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        TRY(buf_printf(out, err, "scrim_requests_total{action=\"%s\"} %zu\n", action_name(outcomes[i]),
                       m->n_requests[outcomes[i]]));
    }
    return SCRIM_OK;
}

/* The labels are the program's own names, so none needs an escape. */
static scrim_status write_findings(const metrics *m, buf *out, scrim_error *err)
{
    TRY(begin_family(out, "findings_total", "counter", "Findings in the new texts of requests.", err));
    for (size_t i = 0; i < BUF_COUNT(&m->kinds, kind_count); i++) {
        const kind_count *k = &BUF_ITEMS(&m->kinds, kind_count)[i];
        TRY(buf_printf(out, err, "scrim_findings_total{category=\"%s\",kind=\"%s\"} %zu\n",
                       scrim_category_name(k->category), k->kind, k->count));
    }
    return SCRIM_OK;
}

static scrim_status write_times(const metrics *m, buf *out, scrim_error *err)
{
    size_t n = 0;
    for (size_t i = 0; i < COUNT(m->n_requests); i++) {
        n += m->n_requests[i];
    }
    TRY(begin_family(out, "added_seconds", "histogram", "Time added to a request, without the wait for consent.", err));
    for (size_t i = 0; i < METRICS_BUCKETS; i++) {
        TRY(buf_printf(out, err, "scrim_added_seconds_bucket{le=\"%g\"} %zu\n", bounds[i], m->n_within[i]));
    }
    return buf_printf(out, err,
                      "scrim_added_seconds_bucket{le=\"+Inf\"} %zu\n"
                      "scrim_added_seconds_sum %.6f\n"
                      "scrim_added_seconds_count %zu\n",
                      n, m->added_seconds, n);
}

scrim_status metrics_write(const metrics *m, buf *out, screen_counts screened, size_t n_waiting, scrim_error *err)
{
    const struct {
        const char *name, *type, *help;
        double value;
    } plain[] = {
        {"waiting_requests", "gauge", "Requests that wait for consent now.", (double)n_waiting},
        {"held_requests_total", "counter", "Requests that have waited for consent.", (double)m->n_held},
        {"held_seconds_total", "counter", "Time that requests have waited for consent.", m->held_seconds},
        {"scanned_bytes_total", "counter", "Text that the model has read.", (double)screened.n_scanned_bytes},
        {"unread_total", "counter", "Distinct images and other files that left unread.", (double)screened.n_unread},
        {"unrestored_total", "counter", "Distinct placeholders left in replies, as their values were lost.",
         (double)screened.n_unrestored},
    };
    TRY(write_requests(m, out, err));
    TRY(write_findings(m, out, err));
    TRY(write_times(m, out, err));
    for (size_t i = 0; i < COUNT(plain); i++) {
        TRY(begin_family(out, plain[i].name, plain[i].type, plain[i].help, err));
        TRY(buf_printf(out, err, "scrim_%s %.15g\n", plain[i].name, plain[i].value));
    }
    return SCRIM_OK;
}

void metrics_free(metrics *m)
{
    buf_free(&m->kinds);
}
