#include "wire/mender.h"

#include <sodium.h>

scrim_status parcel_read(parcel *p, const mender *m, str bytes, scrim_error *err)
{
    size_t root;
    p->listing.takes_snake_case = m->dialect->takes_snake_case;
    p->listing.encrypted = m->encrypted;
    TRY(layers_add_root(&p->listing.layers, &root, bytes, err));
    return tree_scan(&p->tree, bytes, "the provider's reply", err);
}

void parcel_free(parcel *p)
{
    tree_free(&p->tree);
    listing_free(&p->listing);
    edits_free(&p->edits);
}

static scrim_status ask(void *context, buf *value, const placeholder *name, bool surely_ours, scrim_error *err)
{
    const asker *a = context;
    reply_place place = {a->in_tool_call, str_from(a->tool.text)};
    return a->restorer->look_up(a->restorer->context, value, name, surely_ours, place, err);
}

void asker_arm(asker *a, holdback *h)
{
    h->style = a->restorer->style;
    h->look_up = ask;
    h->context = a;
    h->in_tool_call = a->in_tool_call;
}

bool mender_made_number(const holdback *h)
{
    if (BUF_COUNT(&h->restorations, restoration) != 1) {
        return false;
    }
    spelling quoted = placeholder_spell_number(&BUF_ITEMS(&h->restorations, restoration)->name, true);
    return str_equal(buf_view(&h->written), (str){quoted.text + 1, strlen(quoted.text) - 2}) &&
           tree_number_len(buf_view(&h->restored)) == h->restored.len;
}

static scrim_status echo_once(mender *m, const reply_echo *echo, scrim_error *err)
{
    unsigned char hashes[2][crypto_generichash_BYTES_MIN];
    const str texts[] = {echo->written, echo->restored};
    for (size_t i = 0; i < COUNT(texts); i++) {
        (void)crypto_generichash(hashes[i], sizeof hashes[i], (const uint8_t *)texts[i].ptr, texts[i].len, NULL, 0);
    }
    str key = {(const char *)hashes, sizeof hashes};
    if (map_get(&m->echoed, NULL, key)) {
        return SCRIM_OK;
    }
    TRY(m->restorer.echo(m->restorer.context, echo, err));
    return map_put(&m->echoed, key, 0, err);
}

static scrim_status add_edits(edits *e, const text_source *source, const reply_echo *text, scrim_error *err)
{
    for (size_t i = 0; i < text->n_restorations; i++) {
        const restoration *r = &text->restorations[i];
        TRY(edits_add(e, source->layer, str_slice(text->written, r->written_start, r->written_end),
                      str_slice(text->restored, r->start, r->end), err));
    }
    return SCRIM_OK;
}

static scrim_status restore_text(mender *m, edits *e, const request_text *text, const text_source *source,
                                 scrim_error *err)
{
    CLEANUP(holdback_free) holdback h = {0};
    CLEANUP(buf_free) buf unused = {0};
    reply_echo echo = {.restored = text->text, .written = text->text};
    asker a = {&m->restorer, source->in_tool_call, node_read_word(source->tool)};
    if (!text->is_left && !text->is_number) {
        asker_arm(&a, &h);
        TRY(holdback_feed(&h, &unused, text->text, err));
        TRY(holdback_finish(&h, &unused, err));
        echo.restored = buf_view(&h.restored);
        echo.restorations = BUF_ITEMS(&h.restorations, restoration);
        echo.n_restorations = BUF_COUNT(&h.restorations, restoration);
    }
    if (source->token.len > 0 && mender_made_number(&h)) {
        TRY(edits_add(e, source->outer_layer, source->token, echo.restored, err));
    } else {
        TRY(add_edits(e, source, &echo, err));
    }
    /* The others are the request's own texts, which some replies repeat. */
    bool is_new = text->origin == ORIGIN_ASSISTANT || text->origin == ORIGIN_TOOL;
    return is_new ? echo_once(m, &echo, err) : SCRIM_OK;
}

scrim_status mender_restore(mender *m, parcel *p, const field *row, const node *value, const node *tool,
                            scrim_error *err)
{
    listing *l = &p->listing;
    if (value == NULL) {
        return SCRIM_OK;
    }
    size_t first = BUF_COUNT(&l->texts, request_text);
    TRY(listing_walk(l, (scope){.origin = ORIGIN_SIDE, .tool = tool}, row, NULL, value, err));
    for (size_t i = first; i < BUF_COUNT(&l->texts, request_text); i++) {
        TRY(restore_text(m, &p->edits, BUF_ITEMS(&l->texts, request_text) + i, BUF_ITEMS(&l->sources, text_source) + i,
                         err));
    }
    return SCRIM_OK;
}
