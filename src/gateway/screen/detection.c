/* Detection over a request: the model, the rules, and then what is certain anywhere in it or known from before. */
#include "base/lock.h"
#include "base/text.h"
#include "detect/findings.h"
#include "gateway/screen/passage.h"

/* A key is context for its value only up to these lengths. */
enum { KEY_MAX_BYTES = 128, KEYED_VALUE_MAX_BYTES = 4096 };

static bool has_key(const passage *p)
{
    return p->in->key.len > 0 && p->in->key.len <= KEY_MAX_BYTES;
}

/* Keeps what lies in bytes [start, end), with offsets from `start`. */
static void clip(buf *findings, size_t start, size_t end)
{
    scrim_finding *all = BUF_ITEMS(findings, scrim_finding);
    size_t n_kept = 0;
    for (size_t i = 0; i < BUF_COUNT(findings, scrim_finding); i++) {
        scrim_finding f = all[i];
        if (f.end > start && f.start < end) {
            f.start = max_size(f.start, start) - start;
            f.end = min_size(f.end, end) - start;
            all[n_kept++] = f;
        }
    }
    findings->len = n_kept * sizeof *all;
}

/* ---- The model ---- */

typedef struct {
    buf jobs;  /* one for each undecided passage */
    buf keyed; /* the texts of those that have a key, one after another */
} model_work;

static void model_work_free(model_work *w)
{
    for (size_t i = 0; i < BUF_COUNT(&w->jobs, paragraph_job); i++) {
        buf_free(&BUF_ITEMS(&w->jobs, paragraph_job)[i].result.findings);
    }
    buf_free(&w->jobs);
    buf_free(&w->keyed);
}

static bool model_reads_key(const passage *p)
{
    return has_key(p) && memchr(p->view.text.ptr, '\n', p->view.text.len) == NULL;
}

static scrim_status list_jobs(model_work *w, passages all, scrim_error *err)
{
    const str colon = STR(": ");
    for (const passage *p = all.items; p < all.items + all.count; p++) {
        if (passage_is_undecided(p) && model_reads_key(p)) {
            TRY(buf_append(&w->keyed, p->in->key, err));
            TRY(buf_append(&w->keyed, colon, err));
            TRY(buf_append(&w->keyed, p->view.text, err));
        }
    }
    const char *next_keyed = w->keyed.ptr;
    for (const passage *p = all.items; p < all.items + all.count; p++) {
        paragraph_job job = {.text = p->view.text};
        if (passage_is_undecided(p) && model_reads_key(p)) {
            job.text = (str){next_keyed, p->in->key.len + colon.len + p->view.text.len};
            next_keyed += job.text.len;
        }
        TRY(passage_is_undecided(p) ? BUF_PUSH(&w->jobs, job, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

static scrim_status run_model(passages all, screen *s, client_watch watch, scrim_error *err)
{
    CLEANUP(model_work_free) model_work w = {0};
    TRY(list_jobs(&w, all, err));
    paragraph_job *job = BUF_ITEMS(&w.jobs, paragraph_job);
    TRY(paragraphs_read(&s->paragraphs, job, BUF_COUNT(&w.jobs, paragraph_job), watch, err));
    for (passage *p = all.items; p < all.items + all.count; p++) {
        if (passage_is_undecided(p)) {
            clip(&job->result.findings, job->text.len - p->view.text.len, job->text.len);
            TRY(unescaped_map_back(&p->view, &p->findings, &job->result.findings, err));
            p->sensitivity = job->result.sensitivity;
            job++;
        }
    }
    return SCRIM_OK;
}

/* ---- The rules ---- */

/* As a JSON string of the same length, so that offsets hold. Tells whether any byte had to be changed for that. */
static scrim_status append_quoted(buf *out, bool *changed, str text, scrim_error *err)
{
    TRY(buf_append(out, STR("\""), err));
    size_t start = out->len;
    TRY(buf_append(out, text, err));
    *changed = false;
    for (char *c = out->ptr + start; c < out->ptr + out->len; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n' || *c == '\r') {
            *c = '#';
            *changed = true;
        }
    }
    return buf_append(out, STR("\""), err);
}

static scrim_status run_rules_with_key(passage *p, rules *r, scrim_error *err)
{
    CLEANUP(buf_free) buf member = {0};
    CLEANUP(buf_free) buf found = {0};
    bool changed;
    TRY(append_quoted(&member, &changed, p->in->key, err));
    TRY(buf_append(&member, STR(": "), err));
    TRY(append_quoted(&member, &changed, p->in->text, err));
    TRY(rules_scan(r, &found, buf_view(&member), err));
    clip(&found, member.len - 1 - p->in->text.len, member.len - 1);
    for (size_t i = 0; i < BUF_COUNT(&found, scrim_finding); i++) {
        const scrim_finding *f = &BUF_ITEMS(&found, scrim_finding)[i];
        /* In a text that was changed, only what the key says of the whole of it can be trusted. */
        bool is_sound = !changed || (f->start == 0 && f->end == p->in->text.len);
        TRY(is_sound ? BUF_PUSH(&p->findings, *f, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

static scrim_status run_rules(passage *p, screen *s, scrim_error *err)
{
    HOLD(&s->rules_lock);
    TRY(rules_scan(s->detector->rules, &p->findings, p->in->text, err));
    if (unescaped_differs(&p->view)) {
        CLEANUP(buf_free) buf found = {0};
        TRY(rules_scan(s->detector->rules, &found, p->view.text, err));
        TRY(unescaped_map_back(&p->view, &p->findings, &found, err));
    }
    return has_key(p) && p->in->text.len <= KEYED_VALUE_MAX_BYTES ? run_rules_with_key(p, s->detector->rules, err)
                                                                  : SCRIM_OK;
}

/* ---- Repeats ---- */

static scrim_status collect_value(repeat_set *set, str text, const scrim_finding *f, scrim_error *err)
{
    str value = str_slice(text, f->start, f->end);
    CLEANUP(buf_free) buf plain = {0};
    TRY(unescape_value(&plain, value, err));
    TRY(repeat_set_add(set, value, f, err));
    return repeat_set_add(set, buf_view(&plain), f, err);
}

static scrim_status collect(repeat_set *set, const passage *p, scrim_error *err)
{
    str body = buf_view(&p->edits.body);
    for (mark m; marks_next_value(&m, &body);) {
        TRY(m.tag != TAG_LITERAL ? collect_value(set, p->in->text, &m.found, err) : SCRIM_OK);
    }
    for (size_t i = 0; i < BUF_COUNT(&p->findings, scrim_finding); i++) {
        TRY(collect_value(set, p->in->text, &BUF_ITEMS(&p->findings, scrim_finding)[i], err));
    }
    return SCRIM_OK;
}

scrim_status passage_search(const passage *p, buf *findings, text_search *search, void *context, scrim_error *err)
{
    CLEANUP(text_close_at) scrim_text *text = NULL;
    TRY(scrim_text_from_memory(&text, p->in->text.ptr, p->in->text.len, err));
    TRY(search(context, findings, text, err));
    if (!unescaped_differs(&p->view)) {
        return SCRIM_OK;
    }
    CLEANUP(text_close_at) scrim_text *view = NULL;
    CLEANUP(buf_free) buf found = {0};
    TRY(scrim_text_from_memory(&view, p->view.text.ptr, p->view.text.len, err));
    TRY(search(context, &found, view, err));
    return unescaped_map_back(&p->view, findings, &found, err);
}

typedef struct {
    repeat_set set;
    known *known;
} repeating;

static void repeating_free(repeating *r)
{
    repeat_set_free(&r->set);
}

static scrim_status search_repeats(void *context, buf *findings, scrim_text *text, scrim_error *err)
{
    repeating *r = context;
    str whole;
    TRY(repeat_set_search(&r->set, findings, text, err));
    TRY(text_read(text, &whole, 0, text_len(text), err));
    return known_search(r->known, findings, whole, err);
}

/* Only in new text: a name that is learnt later is not masked backwards. */
static scrim_status find_repeats(passages all, screen *s, scrim_error *err)
{
    CLEANUP(repeating_free) repeating r = {.known = &s->known};
    for (const passage *p = all.items; p < all.items + all.count; p++) {
        TRY(collect(&r.set, p, err));
    }
    TRY(known_refresh(&s->known, err));
    for (passage *p = all.items; p < all.items + all.count; p++) {
        TRY(p->state == PASSAGE_NEW ? passage_search(p, &p->findings, search_repeats, &r, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

/* ---- The user's wishes ---- */

static scrim_status search_denied(void *context, buf *findings, scrim_text *text, scrim_error *err)
{
    return lists_find_denied(context, findings, text, err);
}

static scrim_status drop_unwanted(passage *p, screen *s, scrim_error *err)
{
    gate_drop_passed(&s->config->policy, &p->findings);
    if (p->findings.len == 0) {
        return SCRIM_OK;
    }
    CLEANUP(text_close_at) scrim_text *text = NULL;
    TRY(scrim_text_from_memory(&text, p->in->text.ptr, p->in->text.len, err));
    return lists_drop_allowed(s->lists, &p->findings, text, err);
}

scrim_status passages_detect(passages all, screen *s, client_watch watch, scrim_error *err)
{
    for (passage *p = all.items; p < all.items + all.count; p++) {
        TRY(p->state != PASSAGE_SENT ? unescape(&p->view, p->in->text, err) : SCRIM_OK);
    }
    TRY(run_model(all, s, watch, err));
    for (passage *p = all.items; p < all.items + all.count; p++) {
        TRY(passage_is_undecided(p) ? run_rules(p, s, err) : SCRIM_OK);
        TRY(drop_unwanted(p, s, err));
    }
    TRY(find_repeats(all, s, err));
    /* No policy keeps from upstream what it wrote itself, but the user's own word does. */
    for (passage *p = all.items; p < all.items + all.count; p++) {
        TRY(drop_unwanted(p, s, err));
        TRY(p->state != PASSAGE_SENT ? passage_search(p, &p->denied, search_denied, s->lists, err) : SCRIM_OK);
        TRY(buf_append(&p->findings, buf_view(&p->denied), err));
        findings_sort(&p->findings);
        TRY(buf_append(&p->unmerged, buf_view(&p->findings), err));
        findings_merge(&p->findings);
    }
    return SCRIM_OK;
}
