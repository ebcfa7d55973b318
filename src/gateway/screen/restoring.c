/* What a reply asks of the screen: the values, and a record of how to get the model's own words back. */
#include "base/lock.h"
#include "gateway/screen/parts.h"
#include "mask/vault.h"

static scrim_status read_vault(scrim_vault *vault, buf *value, const placeholder *name, scrim_error *err)
{
    str stored;
    bool found;
    TRY(vault_look_up(vault, &stored, &found, name, err));
    return found ? buf_append(value, stored, err) : SCRIM_OK;
}

/* A vault keeps only the value. Its tag is in a keyed placeholder, and a credential is known besides. */
static scrim_status take_from_vault(screen *s, buf *value, value_facts *facts, const placeholder *name,
                                    scrim_error *err)
{
    {
        HOLD(&s->vault_lock);
        TRY(vault_begin(s->vault, VAULT_READ, err));
        TRY(vault_end(s->vault, read_vault(s->vault, value, name, err), err));
    }
    TRY(value->len > 0 ? known_refresh(&s->known, err) : SCRIM_OK);
    mark about = {.found = {.category = SCRIM_SECRET}, .tag = SCRIM_OTHER};
    bool is_known = known_describe(&s->known, &about, buf_view(value));
    for (placeholder_tag tag = about.tag, n = 0; n < N_TAGS; tag = (tag + 1) % N_TAGS, n++) {
        placeholder ours = values_name(&s->values, buf_view(value), tag);
        if (value->len > 0 && strcmp(ours.text, name->text) == 0) {
            bool is_doubtful = !is_known && s->config->style == SCRIM_STYLE_UUID;
            *facts = (value_facts){tag, is_known ? about.found.kind : "", tag == SCRIM_SECRET || is_doubtful,
                                   .is_sent = false};
            return values_issue(&s->values, &ours, buf_view(value), *facts, err);
        }
    }
    /* It is one that `scrim mask` put there, under the vault's own key. */
    value->len = 0;
    return SCRIM_OK;
}

static mark mark_of(const value_facts *facts)
{
    scrim_category category = facts->is_credential ? SCRIM_SECRET : (scrim_category)min_size(facts->tag, SCRIM_OTHER);
    return (mark){{.kind = facts->kind, .category = category}, .tag = facts->tag};
}

/* At once, as the user may interrupt the reply and keep what came. */
static scrim_status note_restored(screen *s, str value, const value_facts *facts, scrim_error *err)
{
    CLEANUP(history_batch_free) history_batch b = {0};
    mark about = mark_of(facts);
    TRY(known_note(&s->known, &b, value, &about, facts->is_part, err));
    if (b.rows.len == 0) {
        return SCRIM_OK;
    }
    TRY(history_commit(s->history, &b, err));
    return known_refresh(&s->known, err);
}

static scrim_status look_up(void *context, buf *value, const placeholder *name, bool surely_ours, reply_place place,
                            scrim_error *err)
{
    screen *s = ((exchange *)context)->screen;
    value_facts facts = {0};
    TRY(values_look_up(&s->values, value, &facts, name, err));
    TRY(value->len == 0 && s->vault != NULL ? take_from_vault(s, value, &facts, name, err) : SCRIM_OK);
    if (value->len > 0) {
        if (facts.is_credential && place.in_tool_call && config_withholds_credentials(s->config, place.tool)) {
            buf_free(value);
            return SCRIM_OK;
        }
        return note_restored(s, buf_view(value), &facts, err);
    }
    if (surely_ours && place.in_tool_call) {
        return error_set(err, SCRIM_ERR_VAULT,
                         "Scrim stopped this reply: a tool call holds the placeholder %s, which has no value here and "
                         "would be written in place of a real one. Have the model read the file or message again, or "
                         "start a new chat. If the provider keeps this chat's history, run Scrim with --vault NAME",
                         name->text);
    }
    HOLD(&s->lock);
    return surely_ours ? map_put(&s->unrestored_seen, str_from(name->text), 0, err) : SCRIM_OK;
}

static mark describe(const screen *s, const value_facts *facts, const restoration *r, str written)
{
    mark m = mark_of(facts);
    m.found.start = r->start;
    m.found.end = r->end;
    for (placeholder_tag tag = 0; tag < N_TAGS && s->config->style == SCRIM_STYLE_KEYED; tag++) {
        const char *tag_name = placeholder_tag_name(tag);
        m.tag = strncmp(r->name.text, tag_name, strlen(tag_name)) == 0 ? tag : m.tag;
    }
    str spelt = str_slice(written, r->written_start, r->written_end);
    spelling usual = placeholder_spell(&r->name, SCRIM_FORMAT_TEXT);
    if (!str_equal(spelt, str_from(usual.text)) && spelt.len <= MARK_MAX_SPELLING_BYTES) {
        m.spelling = spelt;
    }
    return m;
}

static scrim_status echo(void *context, const reply_echo *text, scrim_error *err)
{
    exchange *x = context;
    screen *s = x->screen;
    CLEANUP(history_batch_free) history_batch b = {0};
    CLEANUP(buf_free) buf body = {0};
    for (const restoration *r = text->restorations; r < text->restorations + text->n_restorations; r++) {
        str value = str_slice(text->restored, r->start, r->end);
        value_facts facts = {.tag = SCRIM_OTHER, .kind = ""};
        (void)values_describe(&s->values, &facts, value);
        mark m = describe(s, &facts, r, text->written);
        TRY(marks_append(&body, &m, err));
    }
    /* If the model has also written the same words with a placeholder, that record stands: it shows less. */
    CLEANUP(record_free) record earlier = {0};
    digest key = history_key(s->history, RECORD_ECHOED, x->scope, history_hash(s->history, text->restored));
    TRY(history_get(s->history, &earlier, key, err));
    if (!earlier.found || (body.len > 0 && !str_equal(buf_view(&body), buf_view(&earlier.body)))) {
        TRY(history_batch_add(&b, RECORD_ECHOED, key, history_hash(s->history, buf_view(&body)), buf_view(&body), err));
    }
    return history_commit(s->history, &b, err);
}

restorer exchange_restorer(exchange *x)
{
    return (restorer){.style = x->screen->config->style, .look_up = look_up, .echo = echo, .context = x};
}
