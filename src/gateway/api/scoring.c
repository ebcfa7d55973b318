/* The routes of the scoring adapter that Perplexity publishes with PII-Tracer. */
#include "detect/detector.h"
#include "detect/logits.h"
#include "gate/report.h"
#include "gateway/api/endpoints.h"
#include "gateway/api/fields.h"

#include <stdio.h>
#include <stdlib.h>

#define MODEL_NAME "pii-masking-latest"

enum { MAX_SEQUENCES = 4096, PIECE_BYTES = 64 << 10 };

/* The answer is a hundred times as long as the text, so it is written as it goes out. */
typedef struct {
    call *call;
    buf sequences; /* of str */
    logit_table table;
    size_t array, sequence, item; /* what is to be written next */
} scoring;

static scrim_status report_sensitivity(buf *out, const scrim_logits *logits, size_t index, scrim_error *err)
{
    (void)index;
    return report_logit(out, "", logits->sensitivity_logit, err);
}

static const struct {
    const char *name;
    token_reporter *report;
} arrays[] = {
    {"pruning_scores", report_token_logits},
    {"ranking_scores", report_sensitivity},
    {"token_ids", report_token_id},
    {"token_offsets", report_token_offsets},
};

/* One item of one sequence, or its end. */
static scrim_status write_step(scoring *s, buf *out, scrim_error *err)
{
    const scrim_logits *logits = &BUF_ITEMS(&s->table.texts, scrim_logits)[s->sequence];
    token_reporter *report = arrays[s->array].report;
    if (s->item == 0) {
        TRY(s->sequence == 0 ? buf_printf(out, err, ",\"%s\":[[", arrays[s->array].name)
                             : buf_append(out, STR(",["), err));
    }
    if (s->item < (report == report_sensitivity ? 1 : logits->n_tokens)) {
        TRY(buf_append(out, s->item > 0 ? STR(",") : STR(""), err));
        return report(out, logits, s->item++, err);
    }
    s->item = 0;
    s->sequence = (s->sequence + 1) % BUF_COUNT(&s->sequences, str);
    s->array += s->sequence == 0;
    return buf_printf(out, err, "]%s%s", s->sequence == 0 ? "]" : "", s->array == COUNT(arrays) ? "}\n" : "");
}

static scrim_status write_piece(call *c, scrim_error *err)
{
    scoring *s = c->state;
    while (s->array < COUNT(arrays) && c->answer.len < PIECE_BYTES) {
        TRY(write_step(s, &c->answer, err));
    }
    return SCRIM_OK;
}

static void close_scoring(call *c)
{
    scoring *s = c->state;
    logit_table_free(&s->table);
    buf_free(&s->sequences);
    free(s);
}

static scrim_status read_sequences(buf *out, const json_t *list, scrim_error *err)
{
    if (json_array_size(list) == 0) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "`sequences` %s",
                         list == NULL ? "is missing" : "must be an array of one string or more");
    }
    if (json_array_size(list) > MAX_SEQUENCES) {
        return error_set(err, SCRIM_ERR_LIMIT, "`sequences` may have up to %d items", MAX_SEQUENCES);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        char name[48];
        (void)snprintf(name, sizeof name, "sequences[%zu]", i);
        str text;
        TRY(field_as_text(&text, json_array_get(list, i), name, err));
        TRY(BUF_PUSH(out, text, err));
    }
    return SCRIM_OK;
}

/* Other fields are let be, as the vendor's clients may send more. */
static scrim_status read_request(call *c, buf *sequences, scrim_error *err)
{
    str name;
    TRY(fields_parse(c, NULL, err));
    TRY(field_as_text(&name, json_object_get(c->parsed, "model"), "model", err));
    if (!str_equal(name, STR(MODEL_NAME))) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "`model` must be \"" MODEL_NAME "\"");
    }
    return read_sequences(sequences, json_object_get(c->parsed, "sequences"), err);
}

static scrim_status score_with(void *context, scrim_detector *detector, scrim_error *err)
{
    scoring *s = context;
    if (detector->model.encoder == NULL) {
        return call_refuse(s->call, MHD_HTTP_NOT_IMPLEMENTED, err,
                           "rules have no logits; start the server without --rules-only");
    }
    return logits_read(&s->table, detector, BUF_ITEMS(&s->sequences, str), BUF_COUNT(&s->sequences, str), err);
}

/* Every token is scored before the status goes out, so a 200 never stands for a part. */
static scrim_status score(call *c, scrim_error *err)
{
    scoring *s = calloc(1, sizeof *s);
    if (s == NULL) {
        return error_no_memory(err);
    }
    s->call = c;
    c->state = s;
    c->on_close = close_scoring;
    TRY(read_request(c, &s->sequences, err));
    TRY(call_borrow_detector(c, score_with, s, err));
    TRY(buf_append(&c->answer, STR("{\"model\":\"" MODEL_NAME "\""), err));
    TRY(write_piece(c, err));
    c->stream = s->array < COUNT(arrays) ? write_piece : NULL;
    return SCRIM_OK;
}

/* The server listens only once its model is loaded. */
static scrim_status tell_health(call *c, scrim_error *err)
{
    return call_answer(c, json_pack("{ss}", "status", "ok"), err);
}

const endpoint scoring_endpoints[] = {
    {"POST", "/v1/scoring", ACCESS_OPEN, LOGITS_MAX_TEXT_BYTES, score, NULL},
    {"GET", "/health", ACCESS_OPEN, 0, tell_health, NULL},
    {0},
};
