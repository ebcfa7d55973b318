/* From a text's findings to its edits, each with its tag. */
#include "detect/findings.h"
#include "gateway/screen/passage.h"
#include "mask/match.h"
#include "mask/plan.h"

/* How many bytes at `at` no value may hold. A line break that is written as an escape is still one; and U+FFFD stands
 * for a NUL or a lone surrogate, which a value could not give back. */
static size_t gap_at(const passage *p, const scrim_finding *f, size_t at)
{
    /* In a password, what looks like such an escape may be two of its characters. */
    bool may_have_lines = f->category != SCRIM_SECRET || strcmp(f->kind, "private_key") == 0;
    if (may_have_lines && unescaped_has_break_at(&p->view, at)) {
        return 2;
    }
    return str_starts_with(str_slice(p->in->text, at, p->in->text.len), STR("\xEF\xBF\xBD")) ? 3 : 0;
}

static scrim_status cut_at_gaps(buf *parts, const passage *p, scrim_finding f, scrim_error *err)
{
    for (size_t at = f.start, end = f.end; at <= end; at++) {
        size_t gap = at < end ? gap_at(p, &f, at) : 1;
        if (gap > 0) {
            f.end = at;
            TRY(f.start < f.end ? BUF_PUSH(parts, f, err) : SCRIM_OK);
            f.start = at + gap;
            at = min_size(f.start, end + 1) - 1;
        }
    }
    return SCRIM_OK;
}

/* What was masked under an earlier policy stays so. */
static scrim_status add_earlier_edits(passage *p, scrim_error *err)
{
    str body = buf_view(&p->edits.body);
    for (mark m; marks_next_value(&m, &body);) {
        TRY(m.tag != TAG_LITERAL ? BUF_PUSH(&p->findings, m.found, err) : SCRIM_OK);
    }
    findings_merge(&p->findings);
    return SCRIM_OK;
}

/* The first at or after `from`, or an empty match at the text's end. */
static match next_placeholder(str text, size_t from, scrim_style style)
{
    for (;;) {
        match m = match_find(text, from, match_shapes_of(style), false);
        if (m.kind == MATCH_NONE) {
            return (match){.start = text.len, .end = text.len};
        }
        if (m.kind == MATCH_WHOLE && m.surely_ours) {
            return m;
        }
        from = m.start + 1;
    }
}

/* Reasoning is not restored, and has no echo if the client joins its pieces. Were the model's placeholders in it masked
 * as literals, it could copy one into a file, where a placeholder would then stand for the value. */
static scrim_status spare_placeholders(buf *edits, str text, scrim_style style, scrim_error *err)
{
    CLEANUP(buf_free) buf planned = *edits;
    *edits = (buf){0};
    match spared = {0};
    for (size_t i = 0; i < BUF_COUNT(&planned, edit); i++) {
        for (edit rest = BUF_ITEMS(&planned, edit)[i]; rest.start < rest.end; rest.start = spared.end) {
            while (spared.end <= rest.start) {
                spared = next_placeholder(text, spared.end, style);
            }
            edit before = rest;
            before.end = min_size(rest.end, spared.start);
            TRY(before.start < before.end ? BUF_PUSH(edits, before, err) : SCRIM_OK);
        }
    }
    return SCRIM_OK;
}

static scrim_status plan(buf *edits, passage *p, scrim_style style, scrim_error *err)
{
    TRY(add_earlier_edits(p, err));
    const scrim_finding *findings = BUF_ITEMS(&p->findings, scrim_finding);
    size_t n_findings = BUF_COUNT(&p->findings, scrim_finding);
    if (p->in->is_number) {
        edit whole = {.end = p->in->text.len, .tag = n_findings > 0 ? findings->category : 0};
        return n_findings > 0 ? BUF_PUSH(edits, whole, err) : SCRIM_OK;
    }
    CLEANUP(buf_free) buf parts = {0};
    for (size_t i = 0; i < n_findings; i++) {
        TRY(cut_at_gaps(&parts, p, findings[i], err));
    }
    TRY(plan_for_replies(edits, p->in->text, &parts, style, err));
    return p->in->is_left ? spare_placeholders(edits, p->in->text, style, err) : SCRIM_OK;
}

/* A value keeps the tag that it was first given, whatever it is taken for now. */
static placeholder_tag tag_of(screen *s, map *given, str value, placeholder_tag found_as)
{
    size_t tag;
    value_facts held;
    mark noted;
    if (map_get(given, &tag, value)) {
        return (placeholder_tag)tag;
    }
    if (known_describe(&s->known, &noted, value)) {
        return noted.tag;
    }
    return values_describe(&s->values, &held, value) ? held.tag : found_as;
}

/* Gives `m` the tag and spelling of the earlier edit of just that range, if there is one. `*earlier` moves past those
 * before it. */
static void keep_earlier_look(mark *m, str *earlier)
{
    str ahead = *earlier;
    for (mark old; marks_next(&old, &ahead) && old.found.start <= m->found.start; *earlier = ahead) {
        if (old.found.start == m->found.start && old.found.end == m->found.end) {
            m->tag = old.tag;
            m->spelling = old.spelling;
        }
    }
}

static scrim_status plan_marks(passage *p, screen *s, map *given, scrim_error *err)
{
    CLEANUP(buf_free) buf edits = {0};
    TRY(plan(&edits, p, s->config->style, err));
    CLEANUP(buf_free) buf earlier_body = p->edits.body;
    p->edits.body = (buf){0};
    str earlier = buf_view(&earlier_body);
    const scrim_finding *f = BUF_ITEMS(&p->findings, scrim_finding);
    const scrim_finding *previous = NULL;
    for (size_t i = 0; i < BUF_COUNT(&edits, edit); i++) {
        const edit *e = &BUF_ITEMS(&edits, edit)[i];
        mark m = {.found = {.kind = "", .category = SCRIM_OTHER}, .tag = TAG_LITERAL};
        if (e->tag != TAG_LITERAL) {
            while (f->end <= e->start) {
                f++;
            }
            m = (mark){*f, tag_of(s, given, str_slice(p->in->text, e->start, e->end), e->tag), f == previous, {0}};
            previous = f;
        }
        m.found.start = e->start;
        m.found.end = e->end;
        keep_earlier_look(&m, &earlier);
        TRY(map_put(given, mark_value(&m, p->in->text), m.tag, err));
        TRY(marks_append(&p->edits.body, &m, err));
    }
    return SCRIM_OK;
}

static scrim_status note_tags(map *given, const passage *p, scrim_error *err)
{
    str body = buf_view(&p->edits.body);
    for (mark m; marks_next(&m, &body);) {
        str value = mark_value(&m, p->in->text);
        TRY(map_get(given, NULL, value) ? SCRIM_OK : map_put(given, value, m.tag, err));
    }
    return SCRIM_OK;
}

scrim_status passages_plan(passages all, screen *s, scrim_error *err)
{
    CLEANUP(map_free) map given = {0}; /* from the request's values so far to their tags */
    for (passage *p = all.items; p < all.items + all.count; p++) {
        bool is_open = passage_is_undecided(p) || p->findings.len > 0;
        TRY(is_open ? plan_marks(p, s, &given, err) : note_tags(&given, p, err));
    }
    return SCRIM_OK;
}
