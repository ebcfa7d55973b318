#include "cli/eval/tally.h"

#include "base/utf8.h"

#include <math.h>

typedef struct {
    size_t start;
    size_t end;
    unsigned label;
} span;

typedef struct {
    size_t offset;
    unsigned labels; /* a bit for each */
    bool is_space;
    bool is_alnum;
    bool is_hidden;
} character;

/* A record that is being counted. */
typedef struct {
    tally *t;
    counts *language;
    str text;
    character *characters; /* and one past the last, for its offset */
} sheet;

static const unsigned PRIVATE_LABELS = (1U << N_LABELS) - 1;

#define COUNT_IN(s, category, field, n)                                                                                \
    ((s)->t->all.field += (n), (s)->language->field += (n), (s)->t->categories[category].field += (n))

static bool read_offset(size_t *out, const json_t *number, size_t n_characters)
{
    double value = json_number_value(number);
    bool is_valid = json_is_number(number) && value >= 0 && value <= (double)n_characters && value == floor(value);
    *out = is_valid ? (size_t)value : 0;
    return is_valid;
}

/* What is wrong with it, or NULL. */
static const char *read_span(span *out, const json_t *object, size_t n_characters)
{
    *out = (span){0};
    if (!read_offset(&out->start, json_object_get(object, "start"), n_characters) ||
        !read_offset(&out->end, json_object_get(object, "end"), n_characters) || out->start > out->end) {
        return "a span whose \"start\" and \"end\" are not a range of its text, in code points";
    }
    const char *label = json_string_value(json_object_get(object, "label"));
    for (; label != NULL && out->label <= LABEL_IGNORE; out->label++) {
        if (strcmp(label, out->label < N_LABELS ? scrim_category_name((scrim_category)out->label) : "ignore") == 0) {
            return NULL;
        }
    }
    return "a span whose \"label\" is neither a category, such as private_person, nor ignore";
}

/* NULL if it is no language tag. */
static const char *language_of(const record *r)
{
    const json_t *member = json_object_get(r->members, "lang");
    if (member == NULL || json_is_null(member)) {
        return "und";
    }
    const char *tag = json_string_value(member);
    size_t len = json_string_length(member);
    bool fits = len > 0 && len <= MAX_LANGUAGE_BYTES;
    return fits && strspn(tag, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == len ? tag : NULL;
}

scrim_status tally_survey(tally *t, const record *r, const char *file_name, scrim_error *err)
{
    const json_t *spans = json_object_get(r->members, "spans");
    const char *fault = language_of(r) == NULL ? "a \"lang\" that is no tag such as en or pt-BR" : NULL;
    fault = json_is_array(spans) ? fault : "no list named \"spans\"; clean text has \"spans\": []";
    size_t n_characters = utf8_count(buf_view(&r->text));
    for (size_t i = 0; fault == NULL && i < json_array_size(spans); i++) {
        span each;
        fault = read_span(&each, json_array_get(spans, i), n_characters);
        t->annotated |= 1U << each.label & PRIVATE_LABELS;
    }
    return fault == NULL ? SCRIM_OK
                         : error_set(err, SCRIM_ERR_TEXT, "%s, line %zu, has %s", file_name, r->line_number, fault);
}

static scrim_status find_language(tally *t, counts **out, const char *name, scrim_error *err)
{
    size_t place = BUF_COUNT(&t->languages, language_counts);
    if (!map_get(&t->language_places, NULL, str_from(name))) {
        language_counts added = {0};
        memcpy(added.name, name, strlen(name) + 1);
        TRY(BUF_PUSH(&t->languages, added, err));
        TRY(map_put(&t->language_places, str_from(name), place, err));
    }
    (void)map_get(&t->language_places, &place, str_from(name));
    *out = &BUF_ITEMS(&t->languages, language_counts)[place].counts;
    return SCRIM_OK;
}

static scrim_status list_characters(buf *out, str text, scrim_error *err)
{
    for (size_t at = 0; at < text.len;) {
        character each = {.offset = at};
        const utf8proc_property_t *p = utf8proc_get_property(utf8_next(text, &at));
        each.is_space = p->category == UTF8PROC_CATEGORY_ZS || p->bidi_class == UTF8PROC_BIDI_CLASS_WS ||
                        p->bidi_class == UTF8PROC_BIDI_CLASS_B || p->bidi_class == UTF8PROC_BIDI_CLASS_S;
        each.is_alnum = (p->category >= UTF8PROC_CATEGORY_LU && p->category <= UTF8PROC_CATEGORY_LO) ||
                        (p->category >= UTF8PROC_CATEGORY_ND && p->category <= UTF8PROC_CATEGORY_NO);
        TRY(BUF_PUSH(out, each, err));
    }
    character end = {.offset = text.len};
    return BUF_PUSH(out, end, err);
}

static scrim_status note_error(sheet *s, bool is_leak, span where, scrim_error *err)
{
    str value = str_slice(s->text, s->characters[where.start].offset, s->characters[where.end].offset);
    tally_error noted = {is_leak, (scrim_category)where.label, where.start, where.end, value};
    return BUF_PUSH(&s->t->errors, noted, err);
}

/* Where labels overlap, a character counts once in the total and once in each category. */
static void label_character(sheet *s, character *c, unsigned label)
{
    if (label != LABEL_IGNORE && !c->is_space) {
        counts *places[] = {&s->t->categories[label], &s->t->all, s->language};
        size_t n_places = c->labels >> label & 1 ? 0 : c->labels & PRIVATE_LABELS ? 1 : COUNT(places);
        for (size_t i = 0; i < n_places; i++) {
            places[i]->hits += c->is_hidden;
            places[i]->misses += !c->is_hidden;
        }
    }
    c->labels |= 1U << label;
}

static scrim_status count_span(sheet *s, span labelled, scrim_error *err)
{
    bool leaks = false;
    for (character *c = s->characters + labelled.start; c < s->characters + labelled.end; c++) {
        label_character(s, c, labelled.label);
        leaks = leaks || (c->is_alnum && !c->is_hidden);
    }
    if (labelled.label == LABEL_IGNORE) {
        return SCRIM_OK;
    }
    COUNT_IN(s, labelled.label, spans, 1);
    COUNT_IN(s, labelled.label, leaks, leaks);
    return leaks ? note_error(s, true, labelled, err) : SCRIM_OK;
}

/* A file that has labels says nothing of the categories that it never uses. */
static scrim_status count_finding(sheet *s, const scrim_finding *f, scrim_error *err)
{
    size_t n_masked = 0;
    size_t n_unlabelled = 0;
    for (const character *c = s->characters + f->char_start; c < s->characters + f->char_end; c++) {
        n_masked += !c->is_space;
        n_unlabelled += !c->is_space && c->labels == 0;
    }
    bool is_judged = s->t->annotated == 0 || (s->t->annotated >> f->category & 1);
    size_t n_false = is_judged ? n_unlabelled : 0;
    COUNT_IN(s, f->category, masked, n_masked);
    COUNT_IN(s, f->category, false_alarms, n_false);
    return n_false > 0 ? note_error(s, false, (span){f->char_start, f->char_end, f->category}, err) : SCRIM_OK;
}

static void hide_findings(sheet *s, const scrim_result *result)
{
    for (size_t i = 0; i < scrim_result_count(result); i++) {
        const scrim_finding *f = scrim_result_finding(result, i);
        for (size_t at = f->char_start; at < f->char_end; at++) {
            s->characters[at].is_hidden = true;
        }
    }
}

static void count_characters(sheet *s, size_t n_characters)
{
    s->t->all.characters += n_characters;
    s->language->characters += n_characters;
    for (size_t i = 0; i < N_LABELS; i++) {
        s->t->categories[i].characters += n_characters;
    }
}

scrim_status tally_add(tally *t, const record *r, const scrim_result *result, scrim_error *err)
{
    CLEANUP(buf_free) buf characters = {0};
    TRY(list_characters(&characters, buf_view(&r->text), err));
    size_t n_characters = BUF_COUNT(&characters, character) - 1;
    sheet s = {.t = t, .text = buf_view(&r->text), .characters = BUF_ITEMS(&characters, character)};
    TRY(find_language(t, &s.language, language_of(r), err));
    t->errors.len = 0;
    count_characters(&s, n_characters);
    hide_findings(&s, result);
    const json_t *spans = json_object_get(r->members, "spans");
    for (size_t i = 0; i < json_array_size(spans); i++) {
        span each;
        TRY(read_span(&each, json_array_get(spans, i), n_characters) == NULL ? count_span(&s, each, err) : SCRIM_OK);
    }
    for (size_t i = 0; i < scrim_result_count(result); i++) {
        TRY(count_finding(&s, scrim_result_finding(result, i), err));
    }
    return SCRIM_OK;
}

void tally_free(tally *t)
{
    buf_free(&t->languages);
    map_free(&t->language_places);
    buf_free(&t->errors);
}
