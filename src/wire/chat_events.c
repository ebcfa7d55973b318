/* The chunks of Chat Completions and of Completions. */
#include "wire/stream.h"

typedef struct {
    stream *stream;
    const node *event;
    size_t choice;
} chunk;

/* Starts the JSON of the strand's own delta, up to the members of its choice. */
static scrim_status open_strand(chunk c, strand **out, strand_id id, field_kind kind, node_word tool, scrim_error *err)
{
    TRY(stream_open(c.stream, out, id, kind, tool, err));
    TRY(stream_copy_members(&(*out)->before, c.event, "id object created model system_fingerprint", err));
    return buf_printf(&(*out)->before, err, "\"choices\":[{\"index\":%zu,\"finish_reason\":null,", c.choice);
}

typedef struct {
    const char *outer; /* the members on the way from a choice, or NULL */
    const char *inner;
    const char *name;
    const char *before;
    const char *after;
} text_place;

static const text_place text_places[] = {
    {NULL, NULL, "text", "", "}]"},
    {"delta", NULL, "reasoning_content", "\"delta\":{", "}}]"},
    {"delta", NULL, "reasoning", "\"delta\":{", "}}]"},
    {"delta", NULL, "content", "\"delta\":{", "}}]"},
    {"delta", NULL, "refusal", "\"delta\":{", "}}]"},
    {"delta", "audio", "transcript", "\"delta\":{\"audio\":{", "}}}]"},
};

static scrim_status read_text(chunk c, const text_place *place, const node *choice, scrim_error *err)
{
    const node *owner = place->outer != NULL ? node_member(choice, place->outer) : choice;
    const node *piece = node_member(place->inner != NULL ? node_member(owner, place->inner) : owner, place->name);
    if (node_is(piece, NODE_ARRAY)) {
        return stream_restore(c.stream, content_part_fields, piece, err);
    }
    if (!node_is_filled_string(piece)) {
        return SCRIM_OK;
    }
    strand_id id = {c.choice, place->name, 0};
    strand *st = stream_find(c.stream, id);
    if (st == NULL) {
        TRY(open_strand(c, &st, id, FIELD_TEXT, (node_word){0}, err));
        TRY(buf_printf(&st->before, err, "%s\"%s\":", place->before, place->name));
        st->after = place->after;
    }
    return stream_feed(c.stream, st, piece, err);
}

typedef struct {
    const char *member;
    const char *input;
    field_kind kind;
    bool is_listed; /* in tool_calls */
} call_place;

static const call_place listed_calls[] = {{"function", "arguments", FIELD_ARGUMENTS, true},
                                          {"custom", "input", FIELD_INPUT, true}};
static const call_place old_call = {"function_call", "arguments", FIELD_ARGUMENTS, false};

static scrim_status open_call(chunk c, strand **out, strand_id id, const call_place *place, scrim_error *err)
{
    TRY(open_strand(c, out, id, place->kind, (node_word){0}, err));
    buf *before = &(*out)->before;
    TRY(buf_append(before, STR("\"delta\":{"), err));
    TRY(place->is_listed ? buf_printf(before, err, "\"tool_calls\":[{\"index\":%zu,", id.index) : SCRIM_OK);
    (*out)->after = place->is_listed ? "}}]}}]" : "}}}]";
    return buf_printf(before, err, "\"%s\":{\"%s\":", place->member, place->input);
}

static scrim_status read_call(chunk c, const call_place *place, const node *call, scrim_error *err)
{
    const node *function = node_member(call, place->member);
    if (!node_is(function, NODE_OBJECT)) {
        return SCRIM_OK;
    }
    strand_id id = {c.choice, place->member, node_index(node_member(call, "index"), 0)};
    strand *st = stream_find(c.stream, id);
    node_word name = node_read_word(node_member(function, "name"));
    node_word call_id = node_read_word(node_member(call, "id"));
    /* Some servers give every call the same index, or none. */
    if (st != NULL && name.text[0] != '\0' && call_id.text[0] != '\0' && strcmp(call_id.text, st->call_id.text) != 0) {
        TRY(stream_end(c.stream, st, err));
        st = NULL;
    }
    if (st == NULL) {
        TRY(open_call(c, &st, id, place, err));
        st->call_id = call_id;
    }
    st->asker.tool = st->asker.tool.text[0] == '\0' ? name : st->asker.tool;
    const node *input = node_member(function, place->input);
    if (node_is(input, NODE_OBJECT)) {
        field row = {.kind = FIELD_INPUT, .voice = VOICE_ASSISTANT};
        return mender_restore(&c.stream->mender, &c.stream->event, &row, input, node_member(function, "name"), err);
    }
    return stream_feed(c.stream, st, input, err);
}

static scrim_status read_choice(chunk c, const node *choice, scrim_error *err)
{
    const node *delta = node_member(choice, "delta");
    for (size_t i = 0; i < COUNT(text_places); i++) {
        TRY(read_text(c, &text_places[i], choice, err));
    }
    TRY(read_call(c, &old_call, delta, err));
    NODE_EACH (call, node_member(delta, "tool_calls")) {
        for (size_t i = 0; i < COUNT(listed_calls); i++) {
            TRY(read_call(c, &listed_calls[i], call, err));
        }
    }
    static const field whole_fields[] = {{"annotations", FIELD_OBJECT, .inside = setting_fields},
                                         {.inside = skipped_fields}};
    TRY(node_member(delta, "annotations") != NULL ? stream_restore(c.stream, whole_fields, delta, err) : SCRIM_OK);
    bool is_finished = node_is_filled_string(node_member(choice, "finish_reason"));
    c.stream->has_ending |= is_finished;
    return is_finished ? stream_end_unit(c.stream, c.choice, err) : SCRIM_OK;
}

scrim_status chat_read_event(stream *s, const node *event, scrim_error *err)
{
    NODE_EACH (choice, node_member(event, "choices")) {
        TRY(read_choice((chunk){s, event, node_index(node_member(choice, "index"), 0)}, choice, err));
    }
    return SCRIM_OK;
}
