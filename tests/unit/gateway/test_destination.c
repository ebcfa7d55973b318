#include "gateway/header_list.h"

#include "gateway/http/destination.h"

enum { OWN_PORT = 8002 };

static void assert_goes_to(const config *c, provider p, const char *lines, const char *expected)
{
    destinations d = {0};
    CLEANUP(buf_free) buf headers = header_list(lines);
    CLEANUP(buf_free) buf url = {0};
    assert_ok(destinations_read(&d, c, OWN_PORT, &err));
    assert_ok(destination_url(&url, destination_for(&d, p, &headers), STR("/v1/models"), &err));
    assert_string_equal(url.ptr, expected);
}

static void each_provider_has_its_own_root(void **state)
{
    (void)state;
    const config c = {0};
    assert_goes_to(&c, PROVIDER_OPENAI, "", "https://api.openai.com/v1/models");
    assert_goes_to(&c, PROVIDER_ANTHROPIC, "ChatGPT-Account-Id: 1", "https://api.anthropic.com/v1/models");
    assert_goes_to(&c, PROVIDER_GOOGLE, "", "https://generativelanguage.googleapis.com/v1/models");
}

static void chatgpt_login_has_another_root_unless_one_is_set(void **state)
{
    (void)state;
    config c = {0};
    assert_goes_to(&c, PROVIDER_OPENAI, "ChatGPT-Account-Id: 1", "https://chatgpt.com/backend-api/codex/models");
    c.upstreams[PROVIDER_OPENAI] = "https://relay.example/openai";
    assert_goes_to(&c, PROVIDER_OPENAI, "ChatGPT-Account-Id: 1", "https://relay.example/openai/v1/models");
}

static void only_a_remote_upstream_may_go_through_a_proxy(void **state)
{
    (void)state;
    const config c = {.upstreams = {"http://[::1]:1", "http://LOCALHOST", "http://relay.example:8002"},
                      .local_url = "http://desk.example:8080"};
    destinations d = {0};
    assert_ok(destinations_read(&d, &c, OWN_PORT, &err));
    assert_true(d.providers[0].is_direct && d.providers[1].is_direct && d.local.is_direct);
    assert_false(d.providers[2].is_direct);
}

static void gateway_is_not_its_own_destination(void **state)
{
    (void)state;
    const config c = {.local_url = "http://localhost:8002"};
    destinations d = {0};
    assert_fails(destinations_read(&d, &c, OWN_PORT, &err), SCRIM_ERR_ARGUMENT, "own port");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_provider_has_its_own_root),
        cmocka_unit_test(chatgpt_login_has_another_root_unless_one_is_set),
        cmocka_unit_test(only_a_remote_upstream_may_go_through_a_proxy),
        cmocka_unit_test(gateway_is_not_its_own_destination),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
