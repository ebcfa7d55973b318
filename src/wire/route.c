#include "wire/route.h"

#include "wire/dialect.h"
#include "json/escape.h"

#include <ctype.h>

enum { MAX_ID_BYTES = 512, MAX_MODEL_BYTES = 128 };

static const route *const tables[] = {chat_routes, completions_routes, responses_routes, anthropic_routes,
                                      gemini_routes};

/* A pattern has at most one hole. */
typedef struct {
    str before, hole, after;
} pattern;

static pattern split(const char *path)
{
    str all = str_from(path);
    size_t start = strcspn(path, "{");
    size_t end = min_size(strcspn(path, "}") + 1, all.len);
    return (pattern){str_slice(all, 0, start), str_slice(all, start, end), str_slice(all, end, all.len)};
}

static bool is_model(pattern p)
{
    return str_equal(p.hole, STR("{model}"));
}

/* Never a slash, a percent sign or two dots, so that a name cannot lead to another route. */
static bool fits(str name, size_t at, bool in_model)
{
    char c = name.ptr[at];
    bool is_inner_mark = at > 0 && (c == ':' || (c == '.' && name.ptr[at - 1] != '.'));
    return ((unsigned char)c < 0x80 && isalnum((unsigned char)c)) || c == '_' || c == '-' ||
           (in_model && is_inner_mark);
}

static bool matches(pattern p, str path)
{
    if (p.hole.len == 0) {
        return str_equal(p.before, path);
    }
    if (path.len <= p.before.len + p.after.len || !str_starts_with(path, p.before) ||
        !str_equal(str_slice(path, path.len - p.after.len, path.len), p.after)) {
        return false;
    }
    str name = str_slice(path, p.before.len, path.len - p.after.len);
    for (size_t at = 0; at < name.len; at++) {
        if (!fits(name, at, is_model(p))) {
            return false;
        }
    }
    return name.len <= (is_model(p) ? MAX_MODEL_BYTES : MAX_ID_BYTES);
}

const route *route_find(str method, str path, provider hint)
{
    const route *found = NULL;
    for (size_t i = 0; i < COUNT(tables); i++) {
        for (const route *r = tables[i]; r->path != NULL; r++) {
            bool is_better = found == NULL || route_provider(r) == hint;
            if (is_better && str_equal(str_from(r->method), method) && matches(split(r->path), path)) {
                found = r;
            }
        }
    }
    return found;
}

provider route_provider(const route *r)
{
    return r->dialect->provider;
}

scrim_status route_with_model(buf *out, const route *r, str path, const char *model, scrim_error *err)
{
    pattern p = split(r->path);
    if (!is_model(p)) {
        return buf_append(out, path, err);
    }
    TRY(buf_append(out, p.before, err));
    str name = str_from(model);
    for (size_t at = 0; at < name.len; at++) {
        TRY(buf_printf(out, err, fits(name, at, true) ? "%c" : "%%%02X", (unsigned char)name.ptr[at]));
    }
    return buf_append(out, p.after, err);
}

unsigned provider_refusal_status(provider p)
{
    return p == PROVIDER_ANTHROPIC ? 403 : 400;
}

/* The last row at or below a status is its row. */
static const struct {
    unsigned status;
    const char *types[N_PROVIDERS];
} error_types[] = {
    {0, {"invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"}},
    {401, {"authentication_error", "authentication_error", "UNAUTHENTICATED"}},
    {403, {"permission_error", "permission_error", "PERMISSION_DENIED"}},
    {404, {"invalid_request_error", "not_found_error", "NOT_FOUND"}},
    {405, {"invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"}},
    {413, {"invalid_request_error", "request_too_large", "INVALID_ARGUMENT"}},
    {414, {"invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"}},
    {429, {"rate_limit_error", "rate_limit_error", "RESOURCE_EXHAUSTED"}},
    {430, {"invalid_request_error", "invalid_request_error", "INVALID_ARGUMENT"}},
    {500, {"server_error", "api_error", "INTERNAL"}},
    {502, {"server_error", "api_error", "UNAVAILABLE"}},
    {504, {"server_error", "timeout_error", "DEADLINE_EXCEEDED"}},
};

scrim_status provider_error_body(buf *out, provider p, unsigned http_status, const char *message, scrim_error *err)
{
    const char *type = NULL;
    for (size_t i = 0; i < COUNT(error_types) && error_types[i].status <= http_status; i++) {
        type = error_types[i].types[p];
    }
    CLEANUP(buf_free) buf quoted = {0};
    TRY(escape_quote(&quoted, str_from(message), err));
    int len = (int)quoted.len;
    switch (p) {
    case PROVIDER_ANTHROPIC:
        return buf_printf(out, err, "{\"type\":\"error\",\"error\":{\"type\":\"%s\",\"message\":%.*s}}", type, len,
                          quoted.ptr);
    case PROVIDER_GOOGLE:
        return buf_printf(out, err, "{\"error\":{\"code\":%u,\"message\":%.*s,\"status\":\"%s\"}}", http_status, len,
                          quoted.ptr, type);
    default:
        return buf_printf(out, err, "{\"error\":{\"message\":%.*s,\"type\":\"%s\",\"param\":null,\"code\":null}}", len,
                          quoted.ptr, type);
    }
}
