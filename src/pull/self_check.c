#include "pull/self_check.h"

#include "detect/detector.h"
#include "detect/tagging.h"

static const struct {
    const char *text, *value;
    scrim_category category;
} sentences[] = {
    {"Hi, I'm Martha Lindqvist, and I have a question about my order.", "Martha Lindqvist", SCRIM_PERSON},
    {"If anything changes, you can email me at jonas.brekke@fernhollow.net any time.", "jonas.brekke@fernhollow.net",
     SCRIM_EMAIL},
    {"Please call me back on my cell phone, 312-555-0148, when it is ready.", "312-555-0148", SCRIM_PHONE},
};

enum { N_SENTENCES = COUNT(sentences) };

typedef struct {
    scrim_detector *detector;
    scrim_text *texts[N_SENTENCES];
    scrim_result results[N_SENTENCES];
} reading;

static void reading_free(reading *r)
{
    scrim_detector_close(r->detector);
    for (size_t i = 0; i < N_SENTENCES; i++) {
        scrim_text_close(r->texts[i]);
        buf_free(&r->results[i].findings);
    }
}

static scrim_status read_sentences(reading *r, const scrim_options *given, const char *precision, scrim_error *err)
{
    scrim_options options = SCRIM_OPTIONS_INIT;
    options.model = given->model;
    options.kernels = given->kernels;
    options.threads = given->threads;
    options.precision = precision;
    TRY(scrim_detector_open(&r->detector, &options, err));
    CLEANUP(tagging_free) tagging waiting = {0};
    for (size_t i = 0; i < N_SENTENCES; i++) {
        str text = str_from(sentences[i].text);
        TRY(scrim_text_from_memory(&r->texts[i], text.ptr, text.len, err));
        TRY(tagging_add(&waiting, &r->detector->model, &r->results[i], r->texts[i], (range){0, text.len}, err));
    }
    return tagging_run(&waiting, &r->detector->model, r->detector->progress, err);
}

/* PII-Tracer is reported to drop a value's first token at times, and to swallow a neighbour. So most of the value must
 * be found, in its category, and most of the rest must not be. */
static bool finds_the_value(const scrim_result *result, size_t index)
{
    const char *text = sentences[index].text;
    size_t value_bytes = strlen(sentences[index].value);
    size_t start = (size_t)(strstr(text, sentences[index].value) - text);
    size_t n_right = 0;
    size_t n_stray = 0;
    for (size_t i = 0; i < scrim_result_count(result); i++) {
        const scrim_finding *f = scrim_result_finding(result, i);
        for (size_t at = f->start; at < f->end; at++) {
            bool in_value = at >= start && at < start + value_bytes;
            n_right += in_value && f->category == sentences[index].category;
            n_stray += !in_value;
        }
    }
    return 2 * n_right > value_bytes && 2 * n_stray < strlen(text) - value_bytes;
}

static bool same_spans(const scrim_result *a, const scrim_result *b)
{
    bool same = scrim_result_count(a) == scrim_result_count(b);
    for (size_t i = 0; same && i < scrim_result_count(a); i++) {
        const scrim_finding *x = scrim_result_finding(a, i);
        const scrim_finding *y = scrim_result_finding(b, i);
        same = x->start == y->start && x->end == y->end && x->category == y->category;
    }
    return same;
}

scrim_status self_check(bool *needs_f32, const scrim_options *options, scrim_error *err)
{
    CLEANUP(reading_free) reading exact = {0};
    TRY(read_sentences(&exact, options, "f32", err));
    for (size_t i = 0; i < N_SENTENCES; i++) {
        if (!finds_the_value(&exact.results[i], i)) {
            return error_set(err, SCRIM_ERR_MODEL, "%s fails the self-check: it does not single out an obvious %s",
                             options->model, scrim_category_name(sentences[i].category));
        }
    }
    CLEANUP(reading_free) reading fast = {0};
    TRY(read_sentences(&fast, options, "int8", err));
    *needs_f32 = false;
    for (size_t i = 0; i < N_SENTENCES; i++) {
        *needs_f32 |= !same_spans(&exact.results[i], &fast.results[i]);
    }
    return SCRIM_OK;
}
