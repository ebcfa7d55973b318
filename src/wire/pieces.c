#include "wire/pieces.h"

static scrim_status give_up_to(string_pieces *p, buf *out, size_t written, scrim_error *err)
{
    str raw = buf_view(&p->raw);
    size_t start = p->given.raw;
    return buf_append(out, str_slice(raw, start, escape_seek(&p->given, raw, written)), err);
}

scrim_status string_pieces_feed(string_pieces *p, buf *out, asker *a, str raw, bool is_last, scrim_error *err)
{
    CLEANUP(buf_free) buf text = {0};
    CLEANUP(buf_free) buf unused = {0};
    holdback *h = &p->holdback;
    size_t n_before = BUF_COUNT(&h->restorations, restoration);
    TRY(buf_append(&p->raw, raw, err));
    TRY(escape_decode(&text, escape_take_settled(buf_view(&p->raw), &p->n_read, is_last), err));
    asker_arm(a, h);
    TRY(holdback_feed(h, &unused, buf_view(&text), err));
    TRY(is_last ? holdback_finish(h, &unused, err) : SCRIM_OK);
    for (size_t i = n_before; i < BUF_COUNT(&h->restorations, restoration); i++) {
        restoration r = BUF_ITEMS(&h->restorations, restoration)[i];
        TRY(give_up_to(p, out, r.written_start, err));
        TRY(escape_encode(out, str_slice(buf_view(&h->restored), r.start, r.end), err));
        (void)escape_seek(&p->given, buf_view(&p->raw), r.written_end);
    }
    return give_up_to(p, out, h->done, err);
}

void string_pieces_free(string_pieces *p)
{
    buf_free(&p->raw);
    holdback_free(&p->holdback);
    *p = (string_pieces){0};
}

static void follow_syntax(argument_pieces *p, char c)
{
    p->brackets.len -= (c == '}' || c == ']') && p->brackets.len > 0;
    p->after_colon = c == ':' || (p->after_colon && c != ',' && c != '{');
}

/* Reads on to the next quote that starts or ends a string, or to the end. */
static scrim_status find_quote(argument_pieces *p, size_t *at, str json, scrim_error *err)
{
    for (; *at < json.len && (json.ptr[*at] != '"' || p->after_backslash); *at += 1) {
        char c = json.ptr[*at];
        p->after_backslash = p->in_string && !p->after_backslash && c == '\\';
        if (!p->in_string) {
            follow_syntax(p, c);
            TRY(c == '{' || c == '[' ? BUF_PUSH(&p->brackets, c, err) : SCRIM_OK);
        }
    }
    return SCRIM_OK;
}

static bool at_key(const argument_pieces *p)
{
    return p->in_string && !p->after_colon && p->brackets.len > 0 && p->brackets.ptr[p->brackets.len - 1] == '{';
}

static scrim_status release(argument_pieces *p, buf *out, scrim_error *err)
{
    str held = buf_view(&p->held);
    p->held.len = 0;
    return buf_append(out, held, err);
}

/* At a quote, which is given out with what follows it if it opens a string. */
static scrim_status turn(argument_pieces *p, buf *out, const asker *a, const map *encrypted, scrim_error *err)
{
    const holdback *h = &p->stretch.holdback;
    if (p->in_string && !at_key(p) && mender_made_number(h)) {
        p->held.len = 0;
        TRY(buf_append(out, buf_view(&h->restored), err));
    } else {
        TRY(p->in_string ? SCRIM_OK : release(p, out, err));
        TRY(buf_append(&p->held, STR("\""), err));
        TRY(p->in_string ? release(p, out, err) : SCRIM_OK);
    }
    if (at_key(p) && p->brackets.len == 1) {
        p->in_encrypted_argument = listing_is_encrypted(encrypted, a->tool.text, buf_view(&h->written));
    }
    p->in_string = !p->in_string;
    string_pieces_free(&p->stretch);
    return SCRIM_OK;
}

static bool is_left_alone(const argument_pieces *p)
{
    return p->in_encrypted_argument && !(at_key(p) && p->brackets.len == 1);
}

static bool could_be_number(const argument_pieces *p)
{
    const holdback *h = &p->stretch.holdback;
    return p->in_string && !at_key(p) && !is_left_alone(p) && (h->done == 0 || mender_made_number(h));
}

scrim_status argument_pieces_feed(argument_pieces *p, buf *out, asker *a, const map *encrypted, str json, bool is_last,
                                  scrim_error *err)
{
    for (size_t at = 0;; at++) {
        size_t start = at;
        TRY(find_quote(p, &at, json, err));
        str raw = str_slice(json, start, at);
        bool ends = at < json.len || is_last;
        TRY(is_left_alone(p) ? buf_append(&p->held, raw, err)
                             : string_pieces_feed(&p->stretch, &p->held, a, raw, ends, err));
        if (at == json.len) {
            return !is_last && could_be_number(p) ? SCRIM_OK : release(p, out, err);
        }
        TRY(turn(p, out, a, encrypted, err));
    }
}

void argument_pieces_free(argument_pieces *p)
{
    string_pieces_free(&p->stretch);
    buf_free(&p->held);
    buf_free(&p->brackets);
}
