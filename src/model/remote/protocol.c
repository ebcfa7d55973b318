#include "model/remote/protocol.h"

#include "base/macros.h"

static const known_refusal llama_refusals[] = {
    {501, "", "gives no embeddings; start it with --embeddings --pooling none"},
    {500, "physical batch size", "has too small a batch; start it with -b 4096 -ub 4096, or lower --window"},
    {400, "exceed_context_size_error", "has too small a context; start it with -c 4096 -np 1, or lower --window"},
    {400, "invalid tokens", "runs a model with fewer tokens than the tokenizer has; give it PII-Tracer's GGUF"},
    {0},
};

#define NO_POOLING "does not classify tokens; start it on PII-Tracer's vLLM layout with --runner pooling"

static const known_refusal vllm_refusals[] = {
    {400, "\"input_tokens\"", "has too small a context; start it with --max-model-len 4096, or lower --window"},
    {400, "out of vocabulary", "runs a model with fewer tokens than the tokenizer has; give it PII-Tracer"},
    {400, "\"task\"", NO_POOLING},
    {404, "does not exist", "no longer has the model that it had; start Scrim again"},
    {404, "", NO_POOLING},
    {501, "", NO_POOLING},
    {0},
};

static const server_protocol protocols[] = {
    {
        .name = "llama-server",
        .owner = "llamacpp",
        .path = "/embeddings",
        .request_fields = "\"content\":",
        .rows_key = "embedding",
        /* It is known to hold one window, and no more. The second call is computed while the first is written out. */
        .calls_at_once = 2,
        .pooling_cure = "--pooling none",
        .causal_cure = "--override-kv qwen3.attention.causal=bool:false",
        .split_cure = "-np 1",
        .refusals = llama_refusals,
    },
    {
        .name = "vLLM",
        .owner = "vllm",
        .path = "/pooling",
        .request_fields = "\"task\":\"token_classify\",\"use_activation\":false,\"input\":",
        .items_key = "data",
        .rows_key = "data",
        .runs_heads = true,
        .request_tokens = 4096,
        .calls_at_once = 4,
        .pooling_cure = "--pooler-config.task token_classify",
        .causal_cure = "--hf-overrides '{\"is_causal\": false}'",
        .refusals = vllm_refusals,
    },
};

const server_protocol *protocol_find(const char *owner)
{
    for (size_t i = 0; i < COUNT(protocols); i++) {
        if (strcmp(protocols[i].owner, owner) == 0) {
            return &protocols[i];
        }
    }
    return NULL;
}

const char *protocol_explain(const server_protocol *p, long status, str reply)
{
    for (const known_refusal *r = p->refusals; r->meaning != NULL; r++) {
        if (r->status == status && memmem(reply.ptr, reply.len, r->sign, strlen(r->sign)) != NULL) {
            return r->meaning;
        }
    }
    return NULL;
}
