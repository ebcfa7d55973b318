/* Anthropic's Messages. */
#include "wire/dialect.h"

static const field source_fields[] = {
    {"data", FIELD_BASE64, .when = "base64"},
    {"data", FIELD_TEXT, .when = "text"},
    {"url", FIELD_URL, .when = "url"},
    {"content", FIELD_CONTENT, .inside = anthropic_block_fields, .when = "content"},
    {"file_id", FIELD_FILE_ID, .when = "file"},
    {"type media_type", FIELD_WORD},
    {0},
};

const field anthropic_citation_fields[] = {
    {"cited_text document_title title source url", FIELD_TEXT},
    {"encrypted_index", FIELD_KEEP},
    {"type file_id enabled document_index search_result_index start_char_index end_char_index start_block_index "
     "end_block_index start_page_number end_page_number",
     FIELD_WORD},
    {0},
};

static const field tool_fields[] = {
    {"description", FIELD_TEXT},
    {"input_schema", FIELD_SCHEMA},
    {"input_examples", FIELD_DATA},
    {"tools definition", FIELD_OBJECT, .inside = tool_fields},
    {"configs", FIELD_MAP, .inside = setting_fields},
    {"type name model mcp_server_name allowed_callers cache_control caching", FIELD_WORD, .inside = setting_fields},
    {0},
};

#define CALLS "tool_use server_tool_use mcp_tool_use"
#define RESULTS                                                                                                        \
    "tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result web_fetch_result search_result "         \
    "code_execution_tool_result code_execution_result encrypted_code_execution_result "                                \
    "bash_code_execution_tool_result bash_code_execution_result text_editor_code_execution_tool_result "               \
    "text_editor_code_execution_view_result tool_search_tool_result tool_search_tool_search_result "                   \
    "advisor_tool_result"

const field anthropic_block_fields[] = {
    {"text", FIELD_SAID, .when = "text advisor_result"},
    {"title context url stdout stderr", FIELD_TEXT, .when = "document web_search_result " RESULTS},
    {"source", FIELD_OBJECT, .inside = source_fields, .when = "image document search_result"},
    {"input", FIELD_INPUT, .when = CALLS},
    {"content tool_references", FIELD_RESULT, .inside = anthropic_block_fields, .when = RESULTS},
    {"content", FIELD_CONTENT, VOICE_SYSTEM, .inside = anthropic_block_fields, .when = "mid_conv_system"},
    {"tool tools", FIELD_OBJECT, VOICE_SYSTEM, .inside = tool_fields,
     .when = "tool_addition tool_removal mcp_tool_listing"},
    {"thinking content", FIELD_SIGNED, .when = "thinking compaction"},
    {"tool_changes", FIELD_SIGNED, .inside = anthropic_block_fields, .when = "compaction"},
    {"citations", FIELD_OBJECT, .inside = anthropic_citation_fields},
    {"data", FIELD_KEEP, .when = "redacted_thinking"},
    {"signature encrypted_content encrypted_stdout", FIELD_KEEP,
     .when = "thinking compaction web_search_result advisor_redacted_result encrypted_code_execution_result"},
    {"file_id", FIELD_FILE_ID, .when = "container_upload"},
    {"file_id", FIELD_WORD, .when = "code_execution_output bash_code_execution_output"},
    {"name server_name toolset_name tool_name mcp_server_name caller status is_error return_code file_type "
     "retrieved_at from to",
     FIELD_WORD, .inside = setting_fields, .when = CALLS " " RESULTS " tool_reference mcp_tool_listing fallback"},
    {"type id tool_use_id error_code cache_control", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field message_fields[] = {
    {"content", FIELD_CONTENT, .inside = anthropic_block_fields},
    {"role output_config cache_control", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field server_fields[] = {
    {"authorization_token", FIELD_SECRET},
    {"type name tool_configuration", FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field metadata_fields[] = {
    {"user_id", FIELD_TEXT},
    {0},
};

static const field request_fields[] = {
    {"tools", FIELD_OBJECT, VOICE_SYSTEM, .inside = tool_fields},
    {"system", FIELD_SYSTEM, VOICE_SYSTEM, .inside = anthropic_block_fields},
    {"messages", FIELD_MESSAGE, VOICE_TOOL, .inside = message_fields},
    {"model", FIELD_MODEL},
    {"stop_sequences", FIELD_TEXT},
    {"metadata", FIELD_OBJECT, .inside = metadata_fields},
    {"mcp_servers", FIELD_OBJECT, .inside = server_fields},
    {"fallback_credit_token", FIELD_SECRET},
    {"thinking tool_choice output_config output_format context_management compaction container cache_control "
     "diagnostics fallbacks resumption thread billing_policy service_tier speed inference_geo anthropic_version "
     "anthropic_beta",
     FIELD_WORD, .inside = setting_fields},
    {0},
};

static const field reply_fields[] = {
    {"content", FIELD_CONTENT, VOICE_ASSISTANT, .inside = anthropic_block_fields},
    {"stop_sequence", FIELD_TEXT, VOICE_SIDE},
    {.inside = skipped_fields},
};

static scrim_status add_note(const note_job *job, const node *body, scrim_error *err)
{
    return note_append_member(job, body, "system", err);
}

static const dialect anthropic = {
    .provider = PROVIDER_ANTHROPIC,
    .request = request_fields,
    .reply = reply_fields,
    .text_block = "{\"type\":\"text\",\"text\":",
    .add_note = add_note,
    .read_event = anthropic_read_event,
    .write_failure = anthropic_write_failure,
};

const route anthropic_routes[] = {
    {"POST", "/v1/messages", &anthropic, .has_body = true, .has_reply_text = true},
    {"POST", "/v1/messages/count_tokens", &anthropic, .has_body = true},
    {"GET", "/v1/models", &anthropic},
    {"GET", "/v1/models/{model}", &anthropic},
    {0},
};
