/* OpenAI's routes without messages: Completions, Embeddings, Moderations and the list of models. */
#include "wire/dialect.h"

static const field request_fields[] = {
    {"prompt input", FIELD_PROMPT, VOICE_TOOL, .inside = content_part_fields},
    {"suffix", FIELD_TEXT, VOICE_TOOL},
    {.inside = openai_side_fields},
};

static const field choice_fields[] = {
    {"text", FIELD_TEXT, VOICE_ASSISTANT},
    {.inside = skipped_fields},
};

static const field reply_fields[] = {
    {"choices", FIELD_OBJECT, .inside = choice_fields},
    {.inside = skipped_fields},
};

static const dialect completions = {
    .provider = PROVIDER_OPENAI,
    .request = request_fields,
    .reply = reply_fields,
    .read_event = chat_read_event,
    .ends_with_done = true,
};

static const dialect without_reply_text = {
    .provider = PROVIDER_OPENAI,
    .request = request_fields,
};

const route completions_routes[] = {
    {"POST", "/v1/completions", &completions, .has_body = true, .has_reply_text = true},
    {"POST", "/v1/embeddings", &without_reply_text, .has_body = true},
    {"POST", "/v1/moderations", &without_reply_text, .has_body = true},
    {"GET", "/v1/models", &without_reply_text},
    {"GET", "/v1/models/{model}", &without_reply_text},
    {0},
};
