#include "gateway/screen/refusal.h"

/* One text can be refused in several chats. Its record keeps the words of the latest. */
enum { MAX_CHATS = 32 };

void refusals_free(refusals *r)
{
    map_free(&r->place_of);
}

/* aider adds a reminder to the user's last message, and to no earlier one. */
static str first_paragraph(str text)
{
    const char *blank_line = memmem(text.ptr, text.len, "\n\n", 2);
    return blank_line != NULL ? str_slice(text, 0, (size_t)(blank_line - text.ptr)) : text;
}

/* Words that are said twice get another hash the second time, or a retry would pass for newer words. */
static scrim_status index_words(refusals *r, scrim_error *err)
{
    CLEANUP(map_free) map times_said = {0};
    for (size_t i = 0; i < r->all.count; i++) {
        if (r->all.items[i].in->origin != ORIGIN_USER) {
            continue;
        }
        digest words = history_hash(r->history, first_paragraph(r->all.items[i].in->text));
        size_t n = 0;
        (void)map_get(&times_said, &n, digest_view(&words));
        TRY(map_put(&times_said, digest_view(&words), n + 1, err));
        digest count = {{(uint8_t)n, (uint8_t)(n >> 8), (uint8_t)(n >> 16)}};
        r->last_words = history_key(r->history, RECORD_REFUSED, count, words);
        r->last_place = i;
        TRY(map_put(&r->place_of, digest_view(&r->last_words), i, err));
    }
    r->is_indexed = true;
    return SCRIM_OK;
}

static digest key_of(const refusals *r, digest offender)
{
    return history_key(r->history, RECORD_REFUSED, (digest){0}, offender);
}

scrim_status refusals_recall(refusals *r, refusal_state *out, digest offender, size_t next_text, scrim_error *err)
{
    *out = NOT_REFUSED;
    CLEANUP(record_free) record refused = {0};
    TRY(history_get(r->history, &refused, key_of(r, offender), err));
    TRY(refused.found && !r->is_indexed ? index_words(r, err) : SCRIM_OK);
    for (size_t i = 0; i < BUF_COUNT(&refused.body, digest) && *out != REFUSED_EARLIER; i++) {
        size_t place;
        if (map_get(&r->place_of, &place, digest_view(&BUF_ITEMS(&refused.body, digest)[i]))) {
            bool has_newer_words = place < r->last_place && next_text <= r->last_place;
            *out = has_newer_words ? REFUSED_EARLIER : place == r->last_place ? REFUSED : *out;
        }
    }
    return SCRIM_OK;
}

scrim_status refusals_add(refusals *r, history_batch *b, digest offender, scrim_error *err)
{
    TRY(r->is_indexed ? SCRIM_OK : index_words(r, err));
    if (r->place_of.count == 0) {
        return SCRIM_OK;
    }
    CLEANUP(record_free) record refused = {0};
    TRY(history_get(r->history, &refused, key_of(r, offender), err));
    TRY(BUF_PUSH(&refused.body, r->last_words, err));
    size_t n_dropped = BUF_COUNT(&refused.body, digest) > MAX_CHATS;
    str kept = str_slice(buf_view(&refused.body), n_dropped * sizeof(digest), refused.body.len);
    return history_batch_add(b, RECORD_REFUSED, key_of(r, offender), history_hash(r->history, kept), kept, err);
}
