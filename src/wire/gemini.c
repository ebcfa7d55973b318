/* Google's Gemini API. It takes each name in camelCase and in snake_case. */
#include "wire/dialect.h"

static const field blob_fields[] = {
    {"displayName", FIELD_TEXT}, {"data", FIELD_BASE64}, {"fileUri", FIELD_URL}, {"mimeType", FIELD_WORD}, {0},
};

static const field call_fields[] = {
    {"args partialArgs code", FIELD_INPUT},
    {"response output", FIELD_DATA},
    {"parts", FIELD_OBJECT, .inside = gemini_part_fields},
    {"id name language outcome scheduling toolType toolName", FIELD_WORD},
    {0},
};

static const field option_fields[] = {
    {"responseSchema responseJsonSchema schema", FIELD_OBJECT, .inside = schema_fields},
    {"stopSequences", FIELD_TEXT},
    {"latLng", FIELD_DATA},
    {"thinkingConfig speechConfig voiceConfig prebuiltVoiceConfig imageConfig functionCallingConfig retrievalConfig "
     "responseMimeType responseModalities mediaResolution thinkingLevel voiceName languageCode aspectRatio imageSize "
     "mode allowedFunctionNames category threshold method level startOffset endOffset",
     FIELD_WORD, .inside = option_fields},
    {0},
};

const field gemini_part_fields[] = {
    {"text", FIELD_REASONING, .when = "thought"},
    {"text", FIELD_SAID, .when = "-"},
    {"inlineData fileData", FIELD_OBJECT, .inside = blob_fields},
    {"functionCall functionResponse executableCode codeExecutionResult toolCall toolResponse", FIELD_OBJECT,
     .inside = call_fields},
    {"partMetadata", FIELD_DATA},
    {"thoughtSignature", FIELD_KEEP},
    {"mediaResolution videoMetadata", FIELD_WORD, .inside = option_fields},
    {0},
};

static const field content_fields[] = {
    {"parts", FIELD_CONTENT, .inside = gemini_part_fields},
    {"role", FIELD_WORD},
    {0},
};

static const field tool_fields[] = {
    {"description", FIELD_TEXT},
    {"parameters parametersJsonSchema", FIELD_SCHEMA},
    {"response responseJsonSchema", FIELD_OBJECT, .inside = schema_fields},
    {"functionDeclarations mcpServers streamableHttpTransport googleMaps fileSearch", FIELD_OBJECT,
     .inside = tool_fields},
    {"headers authConfig", FIELD_SECRET},
    {"fileSearchStoreNames", FIELD_FILE_ID},
    {"name behavior", FIELD_WORD},
    {0},
};

/* Also of the requests that countTokens and batchEmbedContents wrap. */
static const field request_fields[] = {
    {"tools", FIELD_OBJECT, VOICE_SYSTEM, .inside = tool_fields},
    {"systemInstruction", FIELD_OBJECT, VOICE_SYSTEM, .inside = content_fields},
    {"contents", FIELD_MESSAGE, VOICE_USER, .inside = content_fields},
    {"content title", FIELD_OBJECT, VOICE_TOOL, .inside = content_fields},
    {"requests", FIELD_OBJECT, VOICE_TOOL, .inside = request_fields},
    {"generateContentRequest", FIELD_OBJECT, .inside = request_fields},
    {"model", FIELD_MODEL},
    {"labels", FIELD_DATA},
    {"generationConfig toolConfig safetySettings cachedContent taskType serviceTier", FIELD_WORD,
     .inside = option_fields},
    {0},
};

static const field candidate_fields[] = {
    {"content", FIELD_OBJECT, VOICE_ASSISTANT, .inside = content_fields},
    {.inside = skipped_fields},
};

static const field reply_fields[] = {
    {"candidates", FIELD_OBJECT, .inside = candidate_fields},
    {.inside = skipped_fields},
};

static scrim_status add_note(const note_job *job, const node *body, scrim_error *err)
{
    /* The API refuses a system instruction beside cached content. */
    if (!node_is(body, NODE_OBJECT) || node_is_filled_string(listing_member(job->listing, body, "cachedContent"))) {
        return SCRIM_OK;
    }
    const node *instruction = listing_member(job->listing, body, "systemInstruction");
    if (instruction == NULL) {
        return note_put_first(job, body, "\"systemInstruction\":{\"parts\":[{\"text\":", "}]}", err);
    }
    if (instruction->kind == NODE_NULL) {
        return note_put(job, node_bytes(instruction), "{\"parts\":[{\"text\":", "}]}", err);
    }
    const node *parts = node_member(instruction, "parts");
    const node *content = node_is(parts, NODE_ARRAY) ? parts : node_member(parts, "text");
    return content != NULL ? note_append(job, content, err) : SCRIM_OK;
}

/* Beside bare `contents`, countTokens has no place for one. */
static scrim_status add_note_to_count(const note_job *job, const node *body, scrim_error *err)
{
    return add_note(job, listing_member(job->listing, body, "generateContentRequest"), err);
}

#define GEMINI                                                                                                         \
    .provider = PROVIDER_GOOGLE, .request = request_fields, .takes_snake_case = true, .names_model_in_path = true,     \
    .text_block = "{\"text\":"

static const dialect generation = {GEMINI, .reply = reply_fields, .add_note = add_note, .read_event = gemini_read_event,
                                   .streams_arrays = true};
static const dialect without_reply_text = {GEMINI, .add_note = add_note_to_count};

/* clang-format off */
#define ROUTES(version)                                                                                                \
    {"POST", version "/models/{model}:generateContent", &generation, .has_body = true, .has_reply_text = true},        \
    {"POST", version "/models/{model}:streamGenerateContent", &generation, .has_body = true, .has_reply_text = true},  \
    {"POST", version "/models/{model}:countTokens", &without_reply_text, .has_body = true},                            \
    {"POST", version "/models/{model}:embedContent", &without_reply_text, .has_body = true},                           \
    {"POST", version "/models/{model}:batchEmbedContents", &without_reply_text, .has_body = true},                     \
    {"GET", version "/models", &without_reply_text},                                                                   \
    {"GET", version "/models/{model}", &without_reply_text}
/* clang-format on */

const route gemini_routes[] = {ROUTES("/v1"), ROUTES("/v1beta"), {0}};
