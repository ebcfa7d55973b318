/* The consent dialog's routes: a waiting request, what an answer would send, and the answer. */
#include "gateway/console/endpoints.h"
#include "gateway/console/shown.h"

#define ANSWER_SHAPE "{\"id\", \"choice\", \"spans\": [{\"text\", \"start\", \"end\"}], \"sends_unreads\"}"

static desk *desk_of(const call *c)
{
    return screen_desk(c->shared->options.screen);
}

static scrim_status check_found(call *c, bool found, scrim_error *err)
{
    return found ? SCRIM_OK : call_refuse(c, MHD_HTTP_NOT_FOUND, err, "that request no longer waits");
}

/* ---- The question ---- */

static scrim_status push_text(json_t *texts, const asked_text *t, scrim_error *err)
{
    json_auto_t *findings = json_array();
    for (size_t i = 0; i < t->n_findings; i++) {
        TRY(array_push(findings, shown_finding(&t->findings[i]), err));
        if (json_object_set_new(json_array_get(findings, i), "unsure", json_boolean(t->is_unsure[i])) != 0) {
            return error_no_memory(err);
        }
    }
    str text = t->text->text;
    return array_push(texts,
                      json_pack("{ss ss% sO}", "origin", origin_name(t->text->origin), "text", text.ptr, text.len,
                                "findings", findings),
                      err);
}

typedef struct {
    call *call;
    json_int_t id;
} question_search;

static scrim_status show_if_wanted(void *context, const question *q, scrim_error *err)
{
    const question_search *search = context;
    if (q->id != (uint64_t)search->id) {
        return SCRIM_OK;
    }
    json_auto_t *texts = json_array();
    json_auto_t *unreads = json_array();
    for (size_t i = 0; i < q->n_texts; i++) {
        TRY(push_text(texts, &q->texts[i], err));
    }
    for (size_t i = 0; i < q->n_unreads; i++) {
        TRY(array_push(unreads, json_string(q->unreads[i]), err));
    }
    return call_answer(search->call,
                       json_pack("{sI ss ss sf sb sO sO}", "id", search->id, "client", q->client, "upstream",
                                 q->upstream, "seconds_left", q->seconds_left, "can_keep_local", q->can_keep_local,
                                 "texts", texts, "unreads", unreads),
                       err);
}

static scrim_status show_question(call *c, scrim_error *err)
{
    question_search search = {.call = c};
    TRY(call_read(c, "{\"id\": number}", err, "{sI}", "id", &search.id));
    TRY(desk_each(desk_of(c), show_if_wanted, &search, err));
    return check_found(c, c->answer.len > 0, err);
}

/* ---- The answer ---- */

static scrim_status read_spans(buf *out, json_t *spans, scrim_error *err)
{
    for (size_t i = 0; i < json_array_size(spans); i++) {
        json_int_t text;
        json_int_t start;
        json_int_t end;
        if (json_unpack(json_array_get(spans, i), "{sI sI sI}", "text", &text, "start", &start, "end", &end) != 0 ||
            text < 0 || start < 0 || end < 0 || text > INT32_MAX || start > INT32_MAX || end > INT32_MAX) {
            return error_set(err, SCRIM_ERR_ARGUMENT, "a span lies outside its text, or lacks a whole number");
        }
        chosen_span span = {(size_t)text, (size_t)start, (size_t)end};
        TRY(BUF_PUSH(out, span, err));
    }
    return SCRIM_OK;
}

static scrim_status read_choice(answer_choice *out, const char *name, scrim_error *err)
{
    static const char *const names[] = {
        [ANSWER_SEND] = "send", [ANSWER_KEEP_LOCAL] = "local", [ANSWER_CANCEL] = "cancel"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *out = (answer_choice)i;
            return SCRIM_OK;
        }
    }
    return error_set(err, SCRIM_ERR_ARGUMENT, "the choice must be send, local or cancel");
}

/* `spans` cannot be left out: that would read as leave to send everything in clear. */
static scrim_status read_answer(call *c, uint64_t *id, answer *out, buf *spans, scrim_error *err)
{
    json_int_t number;
    const char *choice;
    json_t *list;
    int sends_unreads = false;
    TRY(call_read(c, ANSWER_SHAPE, err, "{sI ss so s?b !}", "id", &number, "choice", &choice, "spans", &list,
                  "sends_unreads", &sends_unreads));
    if (!json_is_array(list)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the body must be " ANSWER_SHAPE);
    }
    TRY(read_spans(spans, list, err));
    *id = (uint64_t)number;
    *out = (answer){ANSWER_SEND, BUF_ITEMS(spans, chosen_span), BUF_COUNT(spans, chosen_span), sends_unreads};
    return read_choice(&out->choice, choice, err);
}

static scrim_status preview_answer(call *c, scrim_error *err)
{
    CLEANUP(buf_free) buf spans = {0};
    json_auto_t *texts = json_array();
    uint64_t id;
    answer given;
    bool found;
    TRY(read_answer(c, &id, &given, &spans, err));
    TRY(desk_preview(desk_of(c), &found, id, &given, collect_masked, texts, err));
    TRY(check_found(c, found, err));
    return answer_array(c, "texts", texts, err);
}

static scrim_status take_answer(call *c, scrim_error *err)
{
    CLEANUP(buf_free) buf spans = {0};
    uint64_t id;
    answer given;
    bool found;
    TRY(read_answer(c, &id, &given, &spans, err));
    TRY(desk_answer(desk_of(c), &found, id, &given, err));
    TRY(check_found(c, found, err));
    return call_answer(c, json_object(), err);
}

const endpoint consent_endpoints[] = {
    {"POST", CONSOLE_API "question", ACCESS_TOKEN, SMALL_BODY_BYTES, show_question, NULL},
    {"POST", CONSOLE_API "preview", ACCESS_TOKEN, LARGE_BODY_BYTES, preview_answer, NULL},
    {"POST", CONSOLE_API "answer", ACCESS_TOKEN, LARGE_BODY_BYTES, take_answer, NULL},
    {0},
};
