/* The chunks of Gemini's streams. Only text runs on from one chunk to the next. */
#include "wire/stream.h"

static const node *member(const stream *s, const node *object, const char *name)
{
    return listing_member(&s->event.listing, object, name);
}

static scrim_status read_text(stream *s, strand_id id, const node *text, scrim_error *err)
{
    strand *st = stream_find(s, id);
    if (st == NULL) {
        TRY(stream_open(s, &st, id, FIELD_TEXT, (node_word){0}, err));
        st->is_kept_in_pieces = true;
        st->after = "}]}}]";
        TRY(stream_copy_members(&st->before, tree_root(&s->event.tree), "modelVersion responseId", err));
        TRY(buf_printf(
            &st->before, err,
            "\"candidates\":[{\"index\":%zu,\"content\":{\"role\":\"model\",\"parts\":[{\"text\":", id.unit));
    }
    return stream_feed(s, st, text, err);
}

static scrim_status read_part(stream *s, strand_id id, const node *part, scrim_error *err)
{
    const node *text = node_member(part, "text");
    if (node_is(text, NODE_STRING) && !node_is(node_member(part, "thought"), NODE_TRUE)) {
        return node_is_filled_string(text) ? read_text(s, id, text, err) : SCRIM_OK;
    }
    TRY(stream_end(s, stream_find(s, id), err));
    return stream_restore(s, gemini_part_fields, part, err);
}

static const node *only_child(const node *parent)
{
    const node *child = node_first(parent);
    return child != NULL && node_next(child) == NULL ? child : NULL;
}

/* Whether the chunk is nothing but text that is now held. A client would send its empty part back as a message of its
 * own, which the API can refuse. */
static bool is_emptied(const stream *s, strand_id id, const node *candidate)
{
    const strand *st = stream_find(s, id);
    const node *parts = node_member(node_member(candidate, "content"), "parts");
    NODE_EACH (other, candidate) {
        node_word name = listing_name(&s->event.listing, other);
        if (!field_words_have("content index safetyRatings", name.text)) {
            return false;
        }
    }
    return st != NULL && st->piece_end != NULL && st->gave_nothing && only_child(only_child(parts)) != NULL;
}

scrim_status gemini_read_event(stream *s, const node *event, scrim_error *err)
{
    const node *candidates = node_member(event, "candidates");
    s->has_ending |= member(s, member(s, event, "promptFeedback"), "blockReason") != NULL;
    NODE_EACH (candidate, candidates) {
        strand_id id = {node_index(node_member(candidate, "index"), 0), "text", 0};
        NODE_EACH (part, node_member(node_member(candidate, "content"), "parts")) {
            TRY(read_part(s, id, part, err));
        }
        bool is_finished = node_is_filled_string(member(s, candidate, "finishReason"));
        s->has_ending |= is_finished;
        TRY(is_finished ? stream_end_unit(s, id.unit, err) : SCRIM_OK);
        s->is_dropped = candidate == only_child(candidates) && node_is(candidate, NODE_OBJECT) &&
                        !stream_is_error(event) && is_emptied(s, id, candidate);
    }
    return SCRIM_OK;
}
