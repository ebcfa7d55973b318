/* The events of OpenAI's Responses. A text comes in deltas, and again whole in up to four later events. */
#include "wire/sse.h"
#include "wire/stream.h"

/* For events that name no output_index. Items then come one after another. */
enum { UNNUMBERED = 1000000000 };

typedef struct {
    const char *stem;  /* of the types "response.STEM.delta" and "response.STEM.done" */
    const char *whole; /* the member of the latter */
    field_kind kind;
    const char *index; /* the member that numbers it within its item */
    const char *inner; /* the member of a delta that is an object */
} delta_type;

static const delta_type delta_types[] = {
    {"output_text", "text", FIELD_TEXT, "content_index"},
    {"refusal", "refusal", FIELD_TEXT, "content_index"},
    {"audio.transcript", "transcript", FIELD_TEXT, "content_index"},
    {"function_call_arguments", "arguments", FIELD_ARGUMENTS, ""},
    {"mcp_call_arguments", "arguments", FIELD_ARGUMENTS, ""},
    {"custom_tool_call_input", "input", FIELD_INPUT, ""},
    {"code_interpreter_call_code", "code", FIELD_INPUT, ""},
    {"shell_call_command", "command", FIELD_INPUT, "command_index"},
    {"shell_call_output_content", "", FIELD_TEXT, "command_index", "stdout"},
    {"shell_call_output_content", "", FIELD_TEXT, "command_index", "stderr"},
};

static const field event_fields[] = {
    {"item", FIELD_MESSAGE, .inside = responses_item_fields,
     .when = "response.output_item.added response.output_item.done"},
    {"part annotation output", FIELD_OBJECT, .inside = responses_part_fields,
     .when = "response.content_part.added response.content_part.done response.output_text.annotation.added "
             "response.shell_call_output_content.done"},
    {"response", FIELD_OBJECT, VOICE_SIDE, .inside = responses_reply_fields},
    {.inside = skipped_fields},
};

static size_t item_of(const node *event)
{
    return node_index(node_member(event, "output_index"), UNNUMBERED);
}

static scrim_status note_tool(stream *s, const node *event, scrim_error *err)
{
    const node *item = node_member(event, "item");
    const node *name = node_member(item, "name");
    node_word tool = node_read_word(name != NULL ? name : node_member(item, "type"));
    const size_t units[] = {item_of(event), UNNUMBERED};
    if (s->tools.len > REPLY_MAX_BYTES) {
        return error_set(err, SCRIM_ERR_LIMIT, "the provider's reply holds too many items");
    }
    for (size_t i = 0; i < COUNT(units); i++) {
        str key = {(const char *)&units[i], sizeof *units};
        TRY(map_put(&s->tool_places, key, BUF_COUNT(&s->tools, node_word), err));
    }
    return BUF_PUSH(&s->tools, tool, err);
}

static node_word tool_of(const stream *s, size_t unit)
{
    size_t place;
    bool is_known = map_get(&s->tool_places, &place, (str){(const char *)&unit, sizeof unit});
    return is_known ? BUF_ITEMS(&s->tools, node_word)[place] : (node_word){0};
}

static strand_id id_of(const node *event, const delta_type *delta)
{
    const char *part = delta->inner != NULL ? delta->inner : delta->stem;
    return (strand_id){item_of(event), part, node_index(node_member(event, delta->index), 0)};
}

static scrim_status open_strand(stream *s, strand **out, const node *event, const delta_type *delta, scrim_error *err)
{
    TRY(stream_open(s, out, id_of(event, delta), delta->kind, tool_of(s, item_of(event)), err));
    strand *st = *out;
    st->event_name = node_read_word(node_member(event, "type"));
    st->after = delta->inner != NULL ? "}" : node_member(event, "logprobs") != NULL ? ",\"logprobs\":[]" : "";
    TRY(stream_copy_members(&st->before, event, "type item_id output_index content_index command_index", err));
    TRY(buf_append(&st->before, STR("\"delta\":"), err));
    return delta->inner != NULL ? buf_printf(&st->before, err, "{\"%s\":", delta->inner) : SCRIM_OK;
}

static scrim_status read_delta(stream *s, const node *event, const delta_type *delta, scrim_error *err)
{
    const node *piece = node_member(event, "delta");
    strand *st = stream_find(s, id_of(event, delta));
    TRY(st == NULL ? open_strand(s, &st, event, delta, err) : SCRIM_OK);
    return stream_feed(s, st, delta->inner != NULL ? node_member(piece, delta->inner) : piece, err);
}

static scrim_status read_done(stream *s, const node *event, const delta_type *delta, scrim_error *err)
{
    TRY(stream_end(s, stream_find(s, id_of(event, delta)), err));
    CLEANUP(buf_free) buf name = {0};
    node_word word = tool_of(s, item_of(event));
    TRY(escape_quote(&name, str_from(word.text), err));
    node tool = {.ptr = name.ptr, .len = (uint32_t)name.len, .kind = NODE_STRING, .has_escapes = true};
    field row = {.kind = delta->kind, .voice = VOICE_ASSISTANT};
    bool names_tool = delta->kind != FIELD_TEXT;
    return mender_restore(&s->mender, &s->event, &row, node_member(event, delta->whole), names_tool ? &tool : NULL,
                          err);
}

static bool is_type(const char *type, const delta_type *delta, const char *ending)
{
    size_t at = strlen("response.");
    size_t len = strlen(delta->stem);
    return strncmp(type, "response.", at) == 0 && strncmp(type + at, delta->stem, len) == 0 &&
           strcmp(type + at + len, ending) == 0;
}

/* For a server that skips the text's own last event. */
static scrim_status end_part(stream *s, const node *event, scrim_error *err)
{
    for (size_t i = 0; i < COUNT(delta_types); i++) {
        bool is_part = strcmp(delta_types[i].index, "content_index") == 0;
        TRY(stream_end(s, is_part ? stream_find(s, id_of(event, &delta_types[i])) : NULL, err));
    }
    return SCRIM_OK;
}

scrim_status responses_read_event(stream *s, const node *event, scrim_error *err)
{
    node_word word = node_read_word(node_member(event, "type"));
    const char *type = word.text;
    for (size_t i = 0; i < COUNT(delta_types); i++) {
        TRY(is_type(type, &delta_types[i], ".delta") ? read_delta(s, event, &delta_types[i], err) : SCRIM_OK);
        TRY(is_type(type, &delta_types[i], ".done") ? read_done(s, event, &delta_types[i], err) : SCRIM_OK);
    }
    TRY(strcmp(type, "response.output_item.added") == 0 ? note_tool(s, event, err) : SCRIM_OK);
    TRY(strcmp(type, "response.content_part.done") == 0 ? end_part(s, event, err) : SCRIM_OK);
    if (strcmp(type, "response.output_item.done") == 0) {
        TRY(stream_end_unit(s, item_of(event), err));
        TRY(stream_end_unit(s, UNNUMBERED, err));
    }
    s->is_over |=
        field_words_have("response.completed response.incomplete response.failed response.cancelled error", type);
    return stream_restore(s, event_fields, event, err);
}

/* The SDKs raise on the first event's `error`, and Codex reads the second. */
scrim_status responses_write_failure(const stream *s, buf *out, str body, const char *message, scrim_error *err)
{
    CLEANUP(buf_free) buf facts = {0};
    CLEANUP(buf_free) buf data = {0};
    TRY(buf_append(&facts, STR("\"code\":\"server_error\",\"message\":"), err));
    TRY(escape_quote(&facts, str_from(message), err));
    TRY(buf_printf(&data, err, "{\"type\":\"error\",\"sequence_number\":%zu,%.*s,\"param\":null,%.*s",
                   s->next_sequence_number, (int)facts.len, facts.ptr, (int)body.len - 1, body.ptr + 1));
    TRY(sse_write(out, "error", buf_view(&data), err));
    data.len = 0;
    TRY(buf_printf(&data, err,
                   "{\"type\":\"response.failed\",\"sequence_number\":%zu,\"response\":{\"object\":\"response\","
                   "\"status\":\"failed\",\"output\":[],\"error\":{%.*s}}}",
                   s->next_sequence_number + 1, (int)facts.len, facts.ptr));
    return sse_write(out, "response.failed", buf_view(&data), err);
}
