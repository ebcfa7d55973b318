#include "gateway/http/client_name.h"

#include "gateway/http/headers.h"

/* The first that fits names it, so programs stand before the libraries that they are built on. */
static const struct {
    const char *header;
    const char *part;
    const char *name;
} signs[] = {
    {"user-agent", "claude-cli/", "Claude Code"},
    {"user-agent", "claude-code/", "Claude Code"},
    {"originator", "codex", "Codex"},
    {"user-agent", "codex_", "Codex"},
    {"user-agent", "GeminiCLI", "Gemini CLI"},
    {"user-agent", "litellm/", "LiteLLM"},
    {"user-agent", "OpenAI/", "OpenAI SDK"},
    {"user-agent", "Anthropic/", "Anthropic SDK"},
    {"user-agent", "google-genai-sdk/", "Google SDK"},
    {"user-agent", "curl/", "curl"},
};

const char *client_name(const buf *headers)
{
    for (size_t i = 0; i < COUNT(signs); i++) {
        const char *value = headers_find(headers, signs[i].header);
        if (value != NULL && strstr(value, signs[i].part) != NULL) {
            return signs[i].name;
        }
    }
    return "other";
}
