/* Edits are committed before they are made: what is sent once must be sent so ever after. */
#include "base/lock.h"
#include "detect/findings.h"
#include "gateway/screen/passage.h"
#include "mask/vault.h"

/* ---- Committing ---- */

static bool is_worth_noting(const mark *m, bool all_kinds)
{
    return (all_kinds || m->found.category == SCRIM_SECRET) && finding_is_certain(&m->found);
}

/* As it is written, and without its escapes. */
static scrim_status note_whole(history_batch *b, screen *s, const passage *p, const mark *m, scrim_error *err)
{
    CLEANUP(buf_free) buf plain = {0};
    TRY(unescape_value(&plain, mark_value(m, p->in->text), err));
    TRY(known_note(&s->known, b, mark_value(m, p->in->text), m, false, err));
    return known_note(&s->known, b, buf_view(&plain), m, false, err);
}

/* Each part of a value counts, and so does the whole. */
static scrim_status note_values(history_batch *b, screen *s, const passage *p, bool all_kinds, scrim_error *err)
{
    str parts = buf_view(&p->edits.body);
    for (mark m; marks_next(&m, &parts);) {
        bool counts = mark_is_part(&m, parts) && is_worth_noting(&m, all_kinds);
        TRY(counts ? known_note(&s->known, b, mark_value(&m, p->in->text), &m, true, err) : SCRIM_OK);
    }
    str wholes = buf_view(&p->edits.body);
    for (mark m; marks_next_value(&m, &wholes);) {
        TRY(is_worth_noting(&m, all_kinds) ? note_whole(b, s, p, &m, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

/* A password inside a URL that is masked whole has no edit of its own, and may yet come alone. */
static scrim_status note_swallowed(history_batch *b, screen *s, const passage *p, bool all_kinds, scrim_error *err)
{
    const scrim_finding *outer = BUF_ITEMS(&p->findings, scrim_finding);
    size_t n_outer = BUF_COUNT(&p->findings, scrim_finding);
    for (size_t i = 0, next = 0; i < BUF_COUNT(&p->unmerged, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(&p->unmerged, scrim_finding)[i];
        while (next < n_outer && outer[next].end <= f.start) {
            next++;
        }
        bool is_inside = next < n_outer && outer[next].start <= f.start && f.end <= outer[next].end;
        mark m = {f, .tag = f.category};
        TRY(is_inside && is_worth_noting(&m, all_kinds) ? note_whole(b, s, p, &m, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

scrim_status passages_note_values(passages all, screen *s, bool all_kinds, scrim_error *err)
{
    CLEANUP(history_batch_free) history_batch b = {0};
    for (const passage *p = all.items; p < all.items + all.count; p++) {
        TRY(note_values(&b, s, p, all_kinds, err));
        TRY(note_swallowed(&b, s, p, all_kinds, err));
    }
    return history_commit(s->history, &b, err);
}

static bool needs_record(const passage *p)
{
    return p->state != PASSAGE_SENT && p->in->origin != ORIGIN_SIDE;
}

/* When two requests race, the first record stands for both. */
static scrim_status take_standing_record(passage *p, const exchange *x, scrim_error *err)
{
    const screen *s = x->screen;
    CLEANUP(record_free) record standing = {0};
    TRY(history_get(s->history, &standing, p->sent_key, err));
    if (!standing.found || !str_equal(digest_view(&standing.stamp), digest_view(&x->policy_stamp))) {
        return SCRIM_OK;
    }
    if (!marks_fit(buf_view(&standing.body), p->in->text)) {
        return history_damaged(s->history, err);
    }
    p->edits.body.len = 0;
    return buf_append(&p->edits.body, buf_view(&standing.body), err);
}

static scrim_status commit(exchange *x, scrim_error *err)
{
    screen *s = x->screen;
    passages all = x->all;
    CLEANUP(history_batch_free) history_batch b = {0};
    for (passage *p = all.items; p < all.items + all.count; p++) {
        if (needs_record(p)) {
            TRY(history_batch_add(&b, RECORD_SENT, p->sent_key, x->policy_stamp, buf_view(&p->edits.body), err));
        }
    }
    TRY(history_commit(s->history, &b, err));
    for (passage *p = all.items; p < all.items + all.count; p++) {
        TRY(needs_record(p) ? take_standing_record(p, x, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

/* ---- Making the edits ---- */

typedef struct {
    placeholder name;
    str value;
} issue;

static scrim_status make_edits(buf *issues, screen *s, request *req, size_t index, const passage *p, scrim_error *err)
{
    str body = buf_view(&p->edits.body);
    for (mark m; marks_next(&m, &body);) {
        issue made = {.value = mark_value(&m, p->in->text)};
        value_facts facts = {m.tag, m.found.kind, m.found.category == SCRIM_SECRET, .is_sent = true,
                             .is_part = mark_is_part(&m, body)};
        TRY(values_issue(&s->values, &made.name, made.value, facts, err));
        spelling room;
        TRY(request_edit(req, index, m.found.start, m.found.end, passage_spell(&room, p, &m, &made.name), err));
        TRY(BUF_PUSH(issues, made, err));
    }
    return SCRIM_OK;
}

static scrim_status keep_each(scrim_vault *vault, const buf *issues, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(issues, issue); i++) {
        const issue *made = &BUF_ITEMS(issues, issue)[i];
        TRY(vault_keep(vault, &made->name, made->value, err));
    }
    return SCRIM_OK;
}

static scrim_status keep_in_vault(screen *s, const buf *issues, scrim_error *err)
{
    HOLD(&s->vault_lock);
    TRY(vault_begin(s->vault, VAULT_WRITE, err));
    return vault_end(s->vault, keep_each(s->vault, issues, err), err);
}

scrim_status passages_mask(exchange *x, bool *edited, request *req, scrim_error *err)
{
    screen *s = x->screen;
    CLEANUP(buf_free) buf issues = {0};
    TRY(commit(x, err));
    for (size_t i = 0; i < x->all.count; i++) {
        TRY(make_edits(&issues, s, req, i, &x->all.items[i], err));
    }
    *edited = issues.len > 0;
    return s->vault != NULL && *edited ? keep_in_vault(s, &issues, err) : SCRIM_OK;
}
