#include "gateway/header_list.h"

#include "gateway/http/caller.h"

typedef enum { NEVER, IF_EXPOSED, ALWAYS } welcome;

static void assert_welcome(const char *lines, welcome expected)
{
    CLEANUP(buf_free) buf headers = header_list(lines);
    bool on_loopback = caller_check((own_address){"127.0.0.1", false}, &headers, &err) == SCRIM_OK;
    bool exposed = caller_check((own_address){"0.0.0.0", true}, &headers, &err) == SCRIM_OK;
    if (on_loopback != (expected == ALWAYS) || exposed != (expected != NEVER)) {
        fail_msg("%s", lines);
    }
}

static void loopback_host_is_taken_on_any_port(void **state)
{
    (void)state;
    assert_welcome("Host: 127.0.0.1:8002", ALWAYS);
    assert_welcome("Host: 127.8.0.1", ALWAYS);
    assert_welcome("host: LocalHost:9000", ALWAYS);
    assert_welcome("Host: [::1]:8002", ALWAYS);
    assert_welcome("Host: [::1]", ALWAYS);
}

static void host_outside_public_dns_is_taken_once_exposed(void **state)
{
    (void)state;
    assert_welcome("Host: 192.0.2.7:8002", IF_EXPOSED);
    assert_welcome("Host: 0.0.0.0:8002", IF_EXPOSED);
    assert_welcome("Host: [2001:db8::7]:8002", IF_EXPOSED);
    assert_welcome("Host: scrim:8002", IF_EXPOSED);
    assert_welcome("Host: desk.local", IF_EXPOSED);
    assert_welcome("Host: host.docker.internal:8002", IF_EXPOSED);
}

static void public_name_is_refused_unless_it_was_bound(void **state)
{
    (void)state;
    assert_welcome("Host: site.example:8002", NEVER);
    assert_welcome("Host: localhost.site.example", NEVER);
    assert_welcome("Host: 127.0.0.1.site.example", NEVER);
    assert_welcome("Host: localhost:8002@site.example", NEVER);
    assert_welcome("Host: localhost\nHost: site.example", NEVER);
    assert_welcome("Host:", NEVER);
    assert_welcome("Accept: text/plain", NEVER);
    CLEANUP(buf_free) buf headers = header_list("Host: site.example:8002");
    assert_ok(caller_check((own_address){"site.example", true}, &headers, &err));
}

static void only_its_own_origin_is_taken(void **state)
{
    (void)state;
    assert_welcome("Host: localhost:8002\nOrigin: http://localhost:8002\nSec-Fetch-Site: same-origin", ALWAYS);
    assert_welcome("Host: localhost:8002\nSec-Fetch-Site: none\nSec-Fetch-Mode: cors", ALWAYS);
    assert_welcome("Host: localhost:8002\nOrigin: http://localhost:3000", NEVER);
    assert_welcome("Host: localhost:8002\nOrigin: https://site.example", NEVER);
    assert_welcome("Host: localhost:8002\nOrigin: null", NEVER);
    assert_welcome("Host: localhost:8002\nOrigin:", NEVER);
    assert_welcome("Host: localhost:8002\nSec-Fetch-Site: same-site", NEVER);
    assert_welcome("Host: localhost:8002\nSec-Fetch-Site: cross-site", NEVER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loopback_host_is_taken_on_any_port),
        cmocka_unit_test(host_outside_public_dns_is_taken_once_exposed),
        cmocka_unit_test(public_name_is_refused_unless_it_was_bound),
        cmocka_unit_test(only_its_own_origin_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
