/* OpenAI's Responses, as its SDKs and Codex speak it. */
#include "wire/dialect.h"

static const field annotation_fields[] = {
    {"type file_id container_id", FIELD_WORD},
    {0},
};

const field responses_part_fields[] = {
    {"text", FIELD_SAID, .when = "input_text output_text text summary_text"},
    {"text", FIELD_REASONING, .when = "reasoning_text"},
    {"refusal filename", FIELD_TEXT, .when = "refusal input_file"},
    {"annotations", FIELD_OBJECT, .inside = annotation_fields},
    {"image_url file_url", FIELD_URL, .when = "input_image input_file computer_screenshot"},
    {"file_data", FIELD_BASE64, .when = "input_file"},
    {"file_id", FIELD_FILE_ID, .when = "input_image input_file computer_screenshot"},
    {"input_audio", FIELD_OBJECT, .inside = attachment_fields, .when = "input_audio"},
    {"encrypted_content", FIELD_ENCRYPTED, VOICE_ASSISTANT, .when = "encrypted_content"},
    {"logprobs", FIELD_TOKENS, .when = "output_text"},
    {"stdout stderr", FIELD_TEXT, .when = "-"},
    {"type detail outcome prompt_cache_breakpoint", FIELD_WORD, .inside = responses_part_fields},
    {"mode ttl exit_code", FIELD_WORD, .when = "- exit"},
    {0},
};

static const field action_fields[] = {
    {"command commands path diff text query queries url pattern user working_directory", FIELD_TEXT,
     .when = "exec - "
             "create_file update_file delete_file type search open_page find_in_page"},
    {"env", FIELD_DATA},
    {"type button", FIELD_WORD},
    {0},
};

#define TOOL_OUTPUTS                                                                                                   \
    "function_call_output custom_tool_call_output local_shell_call_output shell_call_output apply_patch_call_output "  \
    "computer_call_output"

const field responses_item_fields[] = {
    {"content", FIELD_CONTENT, .inside = responses_part_fields, .when = "message -"},
    {"content", FIELD_CONTENT, VOICE_TOOL, .inside = responses_part_fields, .when = "agent_message"},
    {"summary content", FIELD_REASONING, VOICE_ASSISTANT, .inside = responses_part_fields, .when = "reasoning"},
    {"tools", FIELD_OBJECT, VOICE_SYSTEM, .inside = openai_tool_fields,
     .when = "additional_tools tool_search_output mcp_list_tools"},
    {"arguments", FIELD_ARGUMENTS, VOICE_ASSISTANT,
     .when = "function_call mcp_call mcp_approval_request tool_search_call"},
    {"input code queries", FIELD_INPUT, VOICE_ASSISTANT,
     .when = "custom_tool_call code_interpreter_call program file_search_call"},
    {"action actions operation", FIELD_ACTION, VOICE_ASSISTANT, .inside = action_fields,
     .when = "local_shell_call shell_call apply_patch_call computer_call web_search_call"},
    {"output", FIELD_RESULT, VOICE_TOOL, .inside = responses_part_fields, .when = TOOL_OUTPUTS},
    {"output revised_prompt", FIELD_TEXT, VOICE_ASSISTANT, .when = "mcp_call image_generation_call"},
    {"result", FIELD_BASE64, .when = "image_generation_call", .media = "image/*"},
    {"encrypted_content fingerprint", FIELD_ENCRYPTED, VOICE_ASSISTANT,
     .when = "reasoning compaction compaction_summary context_compaction program"},
    {"name namespace server_label approval_request_id container_id", FIELD_WORD,
     .when = "function_call custom_tool_call mcp_call mcp_approval_request mcp_approval_response mcp_list_tools "
             "code_interpreter_call " TOOL_OUTPUTS},
    {"type id call_id role status phase execution caller", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field prompt_fields[] = {
    {"variables", FIELD_MAP, .inside = responses_part_fields},
    {"id version", FIELD_WORD},
    {0},
};

static const field request_fields[] = {
    {"tools", FIELD_OBJECT, VOICE_SYSTEM, .inside = openai_tool_fields},
    {"instructions", FIELD_MESSAGE, VOICE_SYSTEM, .inside = responses_item_fields},
    {"prompt", FIELD_OBJECT, VOICE_TOOL, .inside = prompt_fields},
    {"input", FIELD_MESSAGE, VOICE_USER, .inside = responses_item_fields},
    {.inside = openai_side_fields},
};

/* A response, which repeats parts of its request; or a list of input items. */
const field responses_reply_fields[] = {
    {"output data", FIELD_MESSAGE, VOICE_ASSISTANT, .inside = responses_item_fields},
    {"output_text", FIELD_TEXT, VOICE_ASSISTANT},
    {"metadata", FIELD_DATA},
    {"user safety_identifier prompt_cache_key", FIELD_TEXT},
    {"instructions", FIELD_MESSAGE, VOICE_SYSTEM, .inside = responses_item_fields},
    {.inside = skipped_fields},
};

/* Codex sends no instructions: its prompt is the developer messages that its input starts with. */
static scrim_status add_note(const note_job *job, const node *body, scrim_error *err)
{
    const node *content = note_system_content(node_member(body, "input"));
    if (content != NULL && !node_is_filled_string(node_member(body, "instructions"))) {
        return note_append(job, content, err);
    }
    return note_append_member(job, body, "instructions", err);
}

static const dialect responses = {
    .provider = PROVIDER_OPENAI,
    .request = request_fields,
    .reply = responses_reply_fields,
    .text_block = "{\"type\":\"input_text\",\"text\":",
    .add_note = add_note,
    .read_event = responses_read_event,
    .write_failure = responses_write_failure,
};

const route responses_routes[] = {
    {"POST", "/v1/responses", &responses, .has_body = true, .has_reply_text = true},
    {"POST", "/v1/responses/compact", &responses, .has_body = true, .has_reply_text = true},
    {"POST", "/v1/responses/input_tokens", &responses, .has_body = true},
    {"GET", "/v1/responses/resp{id}", &responses, .has_reply_text = true},
    {"GET", "/v1/responses/resp{id}/input_items", &responses, .has_reply_text = true},
    {"POST", "/v1/responses/resp{id}/cancel", &responses, .has_reply_text = true},
    {"DELETE", "/v1/responses/resp{id}", &responses},
    {0},
};
