/* The events of Anthropic's Messages. */
#include "wire/sse.h"
#include "wire/stream.h"

typedef struct {
    const char *type;
    const char *member;
    field_kind kind;
} delta_type;

enum { TEXT_DELTA, INPUT_DELTA, THINKING_DELTA };

/* Whether thinking is signed shows only after its text has gone out, so that is never restored. */
static const delta_type delta_types[] = {
    [TEXT_DELTA] = {"text_delta", "text", FIELD_TEXT},
    [INPUT_DELTA] = {"input_json_delta", "partial_json", FIELD_ARGUMENTS},
    [THINKING_DELTA] = {"thinking_delta", "thinking", FIELD_REASONING},
    {"compaction_delta", "content", FIELD_REASONING},
};

static scrim_status find_or_open(stream *s, strand **out, size_t block, const delta_type *delta, const node *tool,
                                 scrim_error *err)
{
    strand_id id = {block, delta->type, 0};
    *out = stream_find(s, id);
    if (*out != NULL) {
        return SCRIM_OK;
    }
    TRY(stream_open(s, out, id, delta->kind, node_read_word(tool), err));
    (*out)->event_name = (node_word){"content_block_delta"};
    (*out)->after = "}";
    return buf_printf(&(*out)->before, err,
                      "{\"type\":\"content_block_delta\",\"index\":%zu,\"delta\":{\"type\":\"%s\",\"%s\":", block,
                      delta->type, delta->member);
}

static scrim_status read_start(stream *s, size_t index, const node *block, scrim_error *err)
{
    strand *st;
    TRY(stream_end_unit(s, index, err));
    if (node_says(node_member(block, "type"), "text")) {
        TRY(find_or_open(s, &st, index, &delta_types[TEXT_DELTA], NULL, err));
        TRY(stream_feed(s, st, node_member(block, "text"), err));
        return stream_restore(s, anthropic_citation_fields, node_member(block, "citations"), err);
    }
    if (node_member(block, "name") != NULL) {
        TRY(find_or_open(s, &st, index, &delta_types[INPUT_DELTA], node_member(block, "name"), err));
    }
    return stream_restore(s, anthropic_block_fields, block, err);
}

static scrim_status read_delta(stream *s, size_t index, const node *delta, scrim_error *err)
{
    const node *type = node_member(delta, "type");
    strand *st = stream_find(s, (strand_id){index, delta_types[THINKING_DELTA].type, 0});
    if (st != NULL && listing_is_signature(node_member(delta, "signature"))) {
        st->is_signed = true;
    }
    for (size_t i = 0; i < COUNT(delta_types); i++) {
        if (node_says(type, delta_types[i].type)) {
            TRY(find_or_open(s, &st, index, &delta_types[i], NULL, err));
            st->is_signed |= listing_is_ciphertext(node_member(delta, "encrypted_content"));
            return stream_feed(s, st, node_member(delta, delta_types[i].member), err);
        }
    }
    return stream_restore(s, anthropic_citation_fields, node_member(delta, "citation"), err);
}

scrim_status anthropic_read_event(stream *s, const node *event, scrim_error *err)
{
    const node *type = node_member(event, "type");
    size_t index = node_index(node_member(event, "index"), 0);
    s->is_over |= node_says(type, "message_stop") || node_says(type, "error");
    if (node_says(type, "content_block_delta")) {
        return read_delta(s, index, node_member(event, "delta"), err);
    }
    if (node_says(type, "content_block_start")) {
        return read_start(s, index, node_member(event, "content_block"), err);
    }
    if (node_says(type, "content_block_stop")) {
        return stream_end_unit(s, index, err);
    }
    if (node_says(type, "message_delta")) {
        TRY(stream_end_unit(s, STREAM_EVERY_UNIT, err));
        return stream_restore(s, s->mender.dialect->reply, node_member(event, "delta"), err);
    }
    const node *message = node_says(type, "message_start") ? node_member(event, "message") : NULL;
    return stream_restore(s, s->mender.dialect->reply, message, err);
}

scrim_status anthropic_write_failure(const stream *s, buf *out, str body, const char *message, scrim_error *err)
{
    (void)s;
    (void)message;
    return sse_write(out, "error", body, err);
}
