#include "wire/field.h"

bool field_words_have(const char *words, const char *word)
{
    size_t len = strlen(word);
    if (len == 0 || strchr(word, ' ') != NULL) {
        return false;
    }
    for (const char *at = strstr(words, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[len] == '\0' || at[len] == ' ')) {
            return true;
        }
    }
    return false;
}

const field schema_fields[] = {
    {"title description", FIELD_TEXT},
    {"type format $schema $anchor contentEncoding contentMediaType", FIELD_WORD},
    {"required propertyOrdering $ref ref", FIELD_KEEP},
    {"dependentRequired discriminator", FIELD_SKIP},
    {"properties patternProperties dependentSchemas $defs defs definitions", FIELD_MAP, .inside = schema_fields},
    {"items prefixItems contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties "
     "allOf anyOf oneOf not if then else",
     FIELD_OBJECT, .inside = schema_fields},
    {0},
};

const field setting_fields[] = {
    {"type id name mode ttl scope effort summary generate_summary context display verbosity syntax voice format "
     "version server_label tool_name mcp_server_name tool_id skill_id tool_names allowed_tools exclude_tools "
     "clear_tool_inputs keep speed comparison_response_id continuation_id completion_window context_compression "
     "previous_message_id caller_id",
     FIELD_WORD, .inside = setting_fields},
    {"model", FIELD_KEEP},
    {"schema", FIELD_OBJECT, .inside = schema_fields},
    {"function custom json_schema grammar tools edits trigger clear_at_least task_budget thinking "
     "output_config skills policy input output always never",
     FIELD_OBJECT, .inside = setting_fields},
    {0},
};

const field openai_side_fields[] = {
    {"model", FIELD_MODEL},
    {"service_tier reasoning_effort verbosity modalities encoding_format prompt_cache_retention truncation include "
     "previous_response_id conversation tool_choice function_call response_format text audio reasoning image "
     "stream_options prompt_cache_options context_management moderation background_options",
     FIELD_WORD, .inside = setting_fields},
    {"stop user safety_identifier prompt_cache_key", FIELD_TEXT},
    {"metadata client_metadata", FIELD_DATA},
    {"logit_bias", FIELD_MAP, .inside = setting_fields},
    {0},
};

const field openai_tool_fields[] = {
    {"description", FIELD_TEXT},
    {"parameters input_schema", FIELD_SCHEMA},
    {"output_schema", FIELD_OBJECT, .inside = schema_fields},
    {"function custom tools", FIELD_OBJECT, .inside = openai_tool_fields},
    {"authorization headers", FIELD_SECRET, .when = "mcp"},
    {"container input_image_mask", FIELD_WORD, .inside = openai_tool_fields},
    {"file_id file_ids vector_store_ids", FIELD_FILE_ID},
    {"image_url", FIELD_URL},
    {"type name format cache_control allowed_callers allowed_tools require_approval server_label connector_id "
     "tunnel_id execution environment memory_limit search_context_size search_content_types model size quality "
     "output_format background moderation input_fidelity action",
     FIELD_WORD, .inside = setting_fields},
    {0},
};

const field skipped_fields[] = {
    {"*", FIELD_SKIP},
    {0},
};
