#include "gateway/console/requests.h"

#include "gateway/activity.h"
#include "gateway/console/endpoints.h"
#include "gateway/console/shown.h"

enum { CHART_MAX_STEPS = 120, CHART_MAX_STEP_SECONDS = 31 * 24 * 60 * 60 };

typedef struct {
    json_t *array;
    uint64_t last_id;
} collection;

static scrim_status collect_event(void *context, const event *e, scrim_error *err)
{
    collection *all = context;
    json_auto_t *kinds = json_array();
    for (size_t i = 0; i < e->n_kinds; i++) {
        const kind_count *k = &e->kinds[i];
        json_t *row = json_pack("{ss ss sI}", "kind", k->kind, "category", scrim_category_name(k->category), "count",
                                (json_int_t)k->count);
        TRY(array_push(kinds, row, err));
    }
    all->last_id = e->id;
    return array_push(all->array,
                      json_pack("{sI sI ss? ss? ss? ss ss? sf sf sO}", "id", (json_int_t)e->id, "time_ms",
                                (json_int_t)e->time_ms, "client", e->client, "upstream", e->upstream, "route", e->route,
                                "action", action_name(e->action), "reason", e->reason, "added_seconds",
                                e->added_seconds, "held_seconds", e->held_seconds, "kinds", kinds),
                      err);
}

scrim_status requests_collect(call *c, json_t *array, uint64_t *last_id, scrim_error *err)
{
    collection all = {array, *last_id};
    TRY(activity_each(c->shared->options.activity, *last_id, collect_event, &all, err));
    *last_id = all.last_id;
    return SCRIM_OK;
}

static scrim_status show_request(call *c, scrim_error *err)
{
    CLEANUP(buf_free) buf body = {0};
    json_auto_t *texts = json_array();
    json_int_t id;
    bool found;
    TRY(call_read(c, "{\"id\": number}", err, "{sI}", "id", &id));
    TRY(activity_show(c->shared->options.activity, &found, &body, (uint64_t)id, collect_masked, texts, err));
    if (!found) {
        return call_refuse(c, MHD_HTTP_NOT_FOUND, err, "the text of that request is no longer kept");
    }
    return call_answer(c, json_pack("{sO ss%}", "texts", texts, "body", buf_view(&body).ptr, body.len), err);
}

static scrim_status push_step(json_t *steps, const size_t *by_category, scrim_error *err)
{
    json_auto_t *step = json_object();
    for (size_t i = 0; i <= SCRIM_OTHER; i++) {
        const char *name = scrim_category_name((scrim_category)i);
        if (json_object_set_new(step, name, json_integer((json_int_t)by_category[i])) != 0) {
            return error_no_memory(err);
        }
    }
    return array_push(steps, json_incref(step), err);
}

static scrim_status show_chart(call *c, scrim_error *err)
{
    int n_steps;
    int seconds;
    TRY(call_read(c, "{\"steps\": number, \"step_seconds\": number}", err, "{si si}", "steps", &n_steps, "step_seconds",
                  &seconds));
    if (n_steps < 1 || n_steps > CHART_MAX_STEPS || seconds < 1 || seconds > CHART_MAX_STEP_SECONDS) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "a chart has 1 to %d steps of up to 31 days", CHART_MAX_STEPS);
    }
    size_t counts[CHART_MAX_STEPS][SCRIM_OTHER + 1] = {{0}};
    TRY(activity_chart(c->shared->options.activity, counts, (size_t)n_steps, seconds, err));
    json_auto_t *steps = json_array();
    for (int i = 0; i < n_steps; i++) {
        TRY(push_step(steps, counts[i], err));
    }
    return answer_array(c, "steps", steps, err);
}

static scrim_status show_metrics(call *c, scrim_error *err)
{
    c->type = "text/plain; version=0.0.4; charset=utf-8";
    return activity_metrics(c->shared->options.activity, &c->answer, c->shared->options.screen, err);
}

const endpoint activity_endpoints[] = {
    {"POST", CONSOLE_API "request", ACCESS_TOKEN, SMALL_BODY_BYTES, show_request, NULL},
    {"POST", CONSOLE_API "chart", ACCESS_TOKEN, SMALL_BODY_BYTES, show_chart, NULL},
    {"GET", "/metrics", ACCESS_LOOPBACK, 0, show_metrics, NULL},
    {0},
};
