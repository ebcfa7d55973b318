/* scrim_restore reads the text twice. The first pass opens every value that it needs, so a damaged entry stops the
 * work before a byte is written, and a slow reader of the output holds no lock on the vault. */
#include "base/map.h"
#include "base/text.h"
#include "mask/match.h"
#include "mask/vault.h"

typedef struct {
    bool issued;
    size_t start; /* in `values` */
    size_t end;
} meaning;

typedef struct {
    scrim_text *text;
    map meaning_of; /* from a placeholder to its place in `meanings` */
    buf meanings;
    buf values;
} restoring;

static void restoring_free(restoring *r)
{
    map_free(&r->meaning_of);
    buf_free(&r->meanings);
    buf_free(&r->values);
}

/* The first whole match at or after `from`, or MATCH_NONE. */
static scrim_status find_placeholder(scrim_text *text, match *out, size_t from, scrim_error *err)
{
    do {
        TRY(match_find_in_text(text, out, from, text_len(text), SHAPES_ALL, err));
        from = out->start + 1;
    } while (out->kind == MATCH_UNCLOSED);
    return SCRIM_OK;
}

static scrim_status learn(restoring *r, scrim_vault *vault, const placeholder *name, scrim_unknown unknown,
                          scrim_error *err)
{
    meaning learnt = {.start = r->values.len};
    str value;
    TRY(vault_look_up(vault, &value, &learnt.issued, name, err));
    if (learnt.issued) {
        TRY(buf_append(&r->values, value, err));
    } else if (unknown.report != NULL) {
        spelling plain = placeholder_spell(name, SCRIM_FORMAT_TEXT);
        unknown.report(unknown.context, plain.text);
    }
    learnt.end = r->values.len;
    TRY(map_put(&r->meaning_of, str_from(name->text), BUF_COUNT(&r->meanings, meaning), err));
    return BUF_PUSH(&r->meanings, learnt, err);
}

static scrim_status learn_all(restoring *r, scrim_vault *vault, scrim_unknown unknown, scrim_error *err)
{
    match m;
    TRY(find_placeholder(r->text, &m, 0, err));
    while (m.kind == MATCH_WHOLE) {
        if (!map_get(&r->meaning_of, NULL, str_from(m.name.text))) {
            TRY(learn(r, vault, &m.name, unknown, err));
        }
        TRY(find_placeholder(r->text, &m, m.end, err));
    }
    return SCRIM_OK;
}

static bool value_of(const restoring *r, str *value, const placeholder *name)
{
    size_t index;
    if (r->meanings.ptr == NULL || !map_get(&r->meaning_of, &index, str_from(name->text))) {
        return false;
    }
    const meaning *known = &BUF_ITEMS(&r->meanings, meaning)[index];
    *value = str_slice(buf_view(&r->values), known->start, known->end);
    return known->issued;
}

static scrim_status write_restored(const restoring *r, text_output *output, scrim_error *err)
{
    size_t written = 0;
    match m;
    TRY(find_placeholder(r->text, &m, 0, err));
    while (m.kind == MATCH_WHOLE) {
        str value;
        if (value_of(r, &value, &m.name)) {
            TRY(text_output_copy(output, r->text, written, m.start, err));
            TRY(text_output_write(output, value, err));
            written = m.end;
        }
        TRY(find_placeholder(r->text, &m, m.end, err));
    }
    TRY(text_output_copy(output, r->text, written, text_len(r->text), err));
    return text_output_finish(output, err);
}

scrim_status scrim_restore(scrim_vault *vault, scrim_writer out, scrim_unknown unknown, scrim_text *text,
                           scrim_error *err)
{
    if (vault == NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "restoring needs a vault");
    }
    CLEANUP(text_output_close) text_output *output = NULL;
    TRY(text_output_open(&output, out, text, err));
    CLEANUP(restoring_free) restoring r = {.text = text};
    TRY(vault_begin(vault, VAULT_READ, err));
    TRY(vault_end(vault, learn_all(&r, vault, unknown, err), err));
    return write_restored(&r, output, err);
}
