/* OpenAI's Chat Completions, with what compatible servers add to it. */
#include "wire/dialect.h"

static const field image_fields[] = {
    {"url", FIELD_URL},
    {"detail", FIELD_WORD},
    {0},
};

const field attachment_fields[] = {
    {"filename transcript", FIELD_TEXT}, {"data", FIELD_BASE64, .media = "audio/*"},
    {"file_data", FIELD_BASE64},         {"file_id", FIELD_FILE_ID},
    {"id format", FIELD_WORD},           {0},
};

const field content_part_fields[] = {
    {"text", FIELD_SAID, .when = "text input_text output_text -"},
    {"refusal", FIELD_TEXT, .when = "refusal"},
    {"image_url", FIELD_URL, .inside = image_fields, .when = "image_url"},
    {"input_audio file", FIELD_OBJECT, .inside = attachment_fields, .when = "input_audio file"},
    {"type cache_control prompt_cache_breakpoint", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field function_fields[] = {
    {"arguments", FIELD_ARGUMENTS},
    {"input", FIELD_INPUT},
    {"name", FIELD_WORD},
    {0},
};

static const field extra_fields[] = {
    {"google", FIELD_OBJECT, .inside = extra_fields},
    {"thought_signature", FIELD_KEEP},
    {0},
};

static const field call_fields[] = {
    {"function custom", FIELD_OBJECT, .inside = function_fields},
    {"extra_content provider_specific_fields", FIELD_OBJECT, .inside = extra_fields},
    {"id type", FIELD_WORD},
    {0},
};

static const field reasoning_fields[] = {
    {"text summary thinking", FIELD_REASONING},
    {"signature", FIELD_KEEP},
    {"data", FIELD_KEEP, .when = "reasoning.encrypted redacted_thinking"},
    {"type id format", FIELD_WORD, .when = "reasoning.text reasoning.summary reasoning.encrypted thinking"},
    {"type", FIELD_WORD},
    {0},
};

static const field message_fields[] = {
    {"name", FIELD_TEXT, VOICE_TOOL},
    {"reasoning_content reasoning", FIELD_TEXT},
    {"reasoning_details thinking_blocks", FIELD_OBJECT, .inside = reasoning_fields},
    {"content", FIELD_CONTENT, .inside = content_part_fields},
    {"refusal", FIELD_TEXT},
    {"audio", FIELD_OBJECT, .inside = attachment_fields},
    {"function_call", FIELD_OBJECT, .inside = function_fields},
    {"tool_calls", FIELD_OBJECT, .inside = call_fields},
    {"extra_content", FIELD_OBJECT, .inside = extra_fields},
    {"role tool_call_id cache_control", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field prediction_fields[] = {
    {"content", FIELD_CONTENT, .inside = content_part_fields},
    {"type", FIELD_WORD},
    {0},
};

static const field request_fields[] = {
    {"tools functions", FIELD_OBJECT, VOICE_SYSTEM, .inside = openai_tool_fields},
    {"messages", FIELD_MESSAGE, VOICE_TOOL, .inside = message_fields},
    {"prediction", FIELD_OBJECT, .inside = prediction_fields},
    {.inside = openai_side_fields},
};

static const field choice_fields[] = {
    {"message", FIELD_OBJECT, VOICE_ASSISTANT, .inside = message_fields},
    {.inside = skipped_fields},
};

static const field reply_fields[] = {
    {"choices", FIELD_OBJECT, .inside = choice_fields},
    {.inside = skipped_fields},
};

/* It joins a system message that is there, as many chat templates allow only one. */
static scrim_status add_note(const note_job *job, const node *body, scrim_error *err)
{
    const node *messages = node_member(body, "messages");
    const node *content = note_system_content(messages);
    if (content != NULL) {
        return note_append(job, content, err);
    }
    if (!node_is(messages, NODE_ARRAY)) {
        return SCRIM_OK;
    }
    return note_put_first(job, messages, "{\"role\":\"system\",\"content\":", "}", err);
}

static const dialect chat = {
    .provider = PROVIDER_OPENAI,
    .request = request_fields,
    .reply = reply_fields,
    .text_block = "{\"type\":\"text\",\"text\":",
    .add_note = add_note,
    .read_event = chat_read_event,
    .ends_with_done = true,
};

const route chat_routes[] = {
    {"POST", "/v1/chat/completions", &chat, .has_body = true, .has_reply_text = true},
    {0},
};
