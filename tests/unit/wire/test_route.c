#include "wire/fixture.h"

static const route *find(const char *method, const char *path, provider hint)
{
    return route_find(str_from(method), str_from(path), hint);
}

static void routes_lead_to_their_provider(void **state)
{
    (void)state;
    static const struct {
        const char *method, *path;
        provider hint, expected;
    } cases[] = {
        {"POST", CHAT, PROVIDER_ANTHROPIC, PROVIDER_OPENAI},
        {"POST", "/v1/messages/count_tokens", PROVIDER_OPENAI, PROVIDER_ANTHROPIC},
        {"GET", "/v1/responses/resp_0a1B/input_items", PROVIDER_OPENAI, PROVIDER_OPENAI},
        {"POST", "/v1/models/gemini-2.5-pro:generateContent", PROVIDER_OPENAI, PROVIDER_GOOGLE},
        {"GET", "/v1/models", PROVIDER_OPENAI, PROVIDER_OPENAI},
        {"GET", "/v1/models", PROVIDER_ANTHROPIC, PROVIDER_ANTHROPIC},
        {"GET", "/v1/models/llama3:8b", PROVIDER_GOOGLE, PROVIDER_GOOGLE},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const route *r = find(cases[i].method, cases[i].path, cases[i].hint);
        assert_non_null(r);
        assert_int_equal(route_provider(r), cases[i].expected);
    }
}

static void a_path_holds_no_free_text_and_leads_nowhere_else(void **state)
{
    (void)state;
    static const char *const paths[] = {
        "/v1/models/",        "/v1/models/..",
        "/v1/models/.",       "/v1/models/a..b",
        "/v1/models/a/b",     "/v1/models/a%2Fb",
        "/v1/models/a b",     "/v1/models/odile@varnek.example",
        "/v1/models/a?b",     "/v1/models/a\\b",
        "/v1/models/é",       "/v1/responses/Odile",
        "/v1/responses/resp", "/v1/responses/resp.",
        "/v1/files",          "//v1/models",
        "/v1/messages",       "",
    };
    for (size_t i = 0; i < COUNT(paths); i++) {
        assert_null(find("GET", paths[i], PROVIDER_OPENAI));
    }
    assert_null(find("POST", "/v1/models/:countTokens", PROVIDER_GOOGLE));
}

static void the_local_model_takes_its_place_in_a_path(void **state)
{
    (void)state;
    buf *out = new_buf();
    assert_ok(route_with_model(out, find("POST", GEMINI, PROVIDER_GOOGLE), STR(GEMINI), "../a b:1.5?", &err));
    assert_ok(route_with_model(out, find("POST", CHAT, PROVIDER_OPENAI), STR(CHAT), "local", &err));
    assert_str_equal(buf_view(out), STR("/v1beta/models/%2E%2E%2Fa%20b:1.5%3F:streamGenerateContent" CHAT));
}

static void refusals_have_the_providers_shape(void **state)
{
    (void)state;
    static const char *const bodies[N_PROVIDERS] = {
        "{'error':{'message':'a^'^n','type':'invalid_request_error','param':null,'code':null}}",
        "{'type':'error','error':{'type':'permission_error','message':'a^'^n'}}",
        "{'error':{'code':400,'message':'a^'^n','status':'INVALID_ARGUMENT'}}",
    };
    for (provider p = 0; p < N_PROVIDERS; p++) {
        buf *out = new_buf();
        assert_ok(provider_error_body(out, p, provider_refusal_status(p), "a\"\n", &err));
        assert_str_equal(buf_view(out), json(bodies[p]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wire_test(routes_lead_to_their_provider),
        wire_test(a_path_holds_no_free_text_and_leads_nowhere_else),
        wire_test(the_local_model_takes_its_place_in_a_path),
        wire_test(refusals_have_the_providers_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
