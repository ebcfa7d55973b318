#include "gateway/screen/paragraphs.h"

#include "base/lock.h"
#include "base/text.h"
#include "base/utf8.h"
#include "detect/findings.h"
#include "detect/tagging.h"
#include "gateway/screen/marks.h"

#include <math.h>

enum {
    END_AT_LINE_BYTES = 1024,
    END_AT_WORD_BYTES = 4096,
    END_ANYWHERE_BYTES = 6144,
    CONTEXT_BYTES = 192, /* read on each side of new paragraphs */
    TURN_MIN_BYTES = 8192,
};

scrim_status paragraph_reader_init(paragraph_reader *r, const model *m, history *h, scrim_error *err)
{
    *r = (paragraph_reader){
        .model = m, .history = h, .lock = PTHREAD_MUTEX_INITIALIZER, .turn_ended = PTHREAD_COND_INITIALIZER};
    CLEANUP(buf_free) buf description = {0};
    TRY(m->encoder != NULL ? model_describe(m, &description, err) : SCRIM_OK);
    r->scope = history_hash(h, buf_view(&description));
    return SCRIM_OK;
}

size_t paragraph_end(str text, size_t start)
{
    size_t n_breaks = 0; /* since the last character that is no blank */
    size_t line_start = start;
    for (size_t at = start; at < text.len; at++) {
        char c = text.ptr[at];
        size_t len = at - start;
        if (c == '\n' && len >= END_AT_LINE_BYTES) {
            return at + 1;
        }
        if ((c == ' ' && len >= END_AT_WORD_BYTES) || (len >= END_ANYWHERE_BYTES && !utf8_is_continuation(c))) {
            return at;
        }
        if (c == '\n') {
            n_breaks++;
            line_start = at + 1;
        } else if (c != ' ' && c != '\t' && c != '\r') {
            if (n_breaks >= 2) {
                return line_start;
            }
            n_breaks = 0;
        }
    }
    return text.len;
}

/* ---- Records: the sensitivity as an empty mark, and then the spans ---- */

static digest key_of(const paragraph_reader *r, str paragraph)
{
    return history_key(r->history, RECORD_SCANNED, r->scope, history_hash(r->history, paragraph));
}

static scrim_status take_record(paragraph_job *job, size_t offset, str body, scrim_error *err)
{
    for (mark m; marks_next(&m, &body);) {
        if (m.found.start == m.found.end) {
            job->result.sensitivity = fmaxf(job->result.sensitivity, m.found.score);
            continue;
        }
        m.found.start += offset;
        m.found.end += offset;
        m.found.source = SCRIM_FROM_MODEL;
        TRY(BUF_PUSH(&job->result.findings, m.found, err));
    }
    return SCRIM_OK;
}

static bool has_finding_in(const scrim_result *read, range part)
{
    for (size_t i = 0; i < BUF_COUNT(&read->findings, scrim_finding); i++) {
        const scrim_finding *f = &BUF_ITEMS(&read->findings, scrim_finding)[i];
        if (f->start < part.end && f->end > part.start) {
            return true;
        }
    }
    return false;
}

/* `part` is the paragraph's place in the text that `read` is of. */
static scrim_status make_record(buf *body, const scrim_result *read, range part, bool is_telling, scrim_error *err)
{
    mark sensitivity = {.found = {.kind = "", .score = is_telling ? read->sensitivity : 0}};
    body->len = 0;
    TRY(marks_append(body, &sensitivity, err));
    for (size_t i = 0; i < BUF_COUNT(&read->findings, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(&read->findings, scrim_finding)[i];
        if (f.start < part.end && f.end > part.start) {
            f.start = max_size(f.start, part.start) - part.start;
            f.end = min_size(f.end, part.end) - part.start;
            TRY(marks_append(body, &(mark){f, .tag = f.category}, err));
        }
    }
    return SCRIM_OK;
}

/* ---- A turn at the model ---- */

/* New paragraphs that follow one another. */
typedef struct {
    paragraph_job *job;
    range paragraphs;
    size_t read_from; /* in the job's text: where the context starts */
    scrim_result read;
} run;

typedef struct {
    paragraph_reader *reader;
    buf runs;
    size_t n_bytes;
    tagging tagging;
    record record;
    history_batch batch;
} turn;

static void clear_runs(turn *t)
{
    for (size_t i = 0; i < BUF_COUNT(&t->runs, run); i++) {
        buf_free(&BUF_ITEMS(&t->runs, run)[i].read.findings);
    }
    t->runs.len = t->n_bytes = 0;
}

static void turn_free(turn *t)
{
    clear_runs(t);
    buf_free(&t->runs);
    tagging_free(&t->tagging);
    record_free(&t->record);
    history_batch_free(&t->batch);
}

/* A mutex alone would let a long scan take the model again at once, for as long as it liked. */
paragraph_reader *paragraph_reader_wait(paragraph_reader *r)
{
    HOLD(&r->lock);
    for (uint64_t ticket = r->n_tickets++; r->n_served != ticket;) {
        (void)pthread_cond_wait(&r->turn_ended, &r->lock);
    }
    return r;
}

void paragraph_reader_pass_on(paragraph_reader **r)
{
    HOLD(&(*r)->lock);
    (*r)->n_served++;
    (void)pthread_cond_broadcast(&(*r)->turn_ended);
}

static size_t edge_before(str text, size_t at)
{
    while (at < text.len && utf8_is_continuation(text.ptr[at])) {
        at--;
    }
    return at;
}

static scrim_status add_run(turn *t, run *r, scrim_error *err)
{
    str whole = r->job->text;
    r->read_from = edge_before(whole, r->paragraphs.start - min_size(r->paragraphs.start, CONTEXT_BYTES));
    size_t len = edge_before(whole, min_size(r->paragraphs.end + CONTEXT_BYTES, whole.len)) - r->read_from;
    CLEANUP(text_close_at) scrim_text *text = NULL;
    TRY(scrim_text_from_memory(&text, whole.ptr + r->read_from, len, err));
    return tagging_add(&t->tagging, t->reader->model, &r->read, text, (range){0, len}, err);
}

static scrim_status run_model(turn *t, scrim_error *err)
{
    CLEANUP(paragraph_reader_pass_on) paragraph_reader *reader = paragraph_reader_wait(t->reader);
    for (size_t i = 0; i < BUF_COUNT(&t->runs, run); i++) {
        TRY(add_run(t, &BUF_ITEMS(&t->runs, run)[i], err));
    }
    reader->n_scanned_bytes += t->n_bytes;
    return tagging_run(&t->tagging, reader->model, (progress){0}, err);
}

/* The sensitivity goes to the paragraphs with findings, if any has one. A harmless neighbour would carry it into every
 * other text that it stands in. */
static scrim_status keep_run(turn *t, run *r, scrim_error *err)
{
    findings_merge(&r->read.findings);
    bool any_has =
        has_finding_in(&r->read, (range){r->paragraphs.start - r->read_from, r->paragraphs.end - r->read_from});
    for (size_t start = r->paragraphs.start, end; start < r->paragraphs.end; start = end) {
        end = paragraph_end(r->job->text, start);
        range part = {start - r->read_from, end - r->read_from};
        TRY(make_record(&t->record.body, &r->read, part, !any_has || has_finding_in(&r->read, part), err));
        str body = buf_view(&t->record.body);
        digest key = key_of(t->reader, str_slice(r->job->text, start, end));
        TRY(history_batch_add(&t->batch, RECORD_SCANNED, key, (digest){0}, body, err));
        TRY(take_record(r->job, start, body, err));
    }
    return SCRIM_OK;
}

/* Each turn is committed, so a request that is given up and sent again goes on where it stopped. */
static scrim_status take_turn(turn *t, client_watch watch, scrim_error *err)
{
    if (watch.is_gone != NULL && watch.is_gone(watch.context)) {
        return error_set(err, SCRIM_ERR_SCAN, "the client hung up before its request was read");
    }
    TRY(run_model(t, err));
    for (size_t i = 0; i < BUF_COUNT(&t->runs, run); i++) {
        TRY(keep_run(t, &BUF_ITEMS(&t->runs, run)[i], err));
    }
    clear_runs(t);
    return history_commit(t->reader->history, &t->batch, err);
}

static scrim_status take_paragraph(turn *t, paragraph_job *job, range place, scrim_error *err)
{
    history *h = t->reader->history;
    str paragraph = str_slice(job->text, place.start, place.end);
    TRY(history_get(h, &t->record, key_of(t->reader, paragraph), err));
    if (t->record.found) {
        str body = buf_view(&t->record.body);
        return marks_fit(body, paragraph) ? take_record(job, place.start, body, err) : history_damaged(h, err);
    }
    t->n_bytes += paragraph.len;
    run *last = t->runs.len > 0 ? &BUF_ITEMS(&t->runs, run)[BUF_COUNT(&t->runs, run) - 1] : NULL;
    if (last != NULL && last->job == job && last->paragraphs.end == place.start) {
        last->paragraphs.end = place.end;
        return SCRIM_OK;
    }
    run next = {.job = job, .paragraphs = place};
    return BUF_PUSH(&t->runs, next, err);
}

scrim_status paragraphs_read(paragraph_reader *r, paragraph_job *jobs, size_t n_jobs, client_watch watch,
                             scrim_error *err)
{
    if (r->model->encoder == NULL) {
        return SCRIM_OK;
    }
    size_t turn_bytes = max_size(TURN_MIN_BYTES, model_batch_bytes(r->model));
    CLEANUP(turn_free) turn t = {.reader = r};
    for (size_t i = 0; i < n_jobs; i++) {
        for (size_t start = 0, end; start < jobs[i].text.len; start = end) {
            end = paragraph_end(jobs[i].text, start);
            TRY(take_paragraph(&t, &jobs[i], (range){start, end}, err));
            TRY(t.n_bytes >= turn_bytes ? take_turn(&t, watch, err) : SCRIM_OK);
        }
    }
    return t.n_bytes > 0 ? take_turn(&t, watch, err) : SCRIM_OK;
}
