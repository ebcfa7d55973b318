#include "gateway/header_list.h"

static void list_keeps_order_and_repeats(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf list = header_list("A:  one \r\nEmpty:\na: two");
    const header expected[] = {{"A", "one"}, {"Empty", ""}, {"a", "two"}};
    size_t at = 0;
    header h;
    for (size_t i = 0; i < COUNT(expected); i++) {
        assert_true(headers_next(&list, &at, &h));
        assert_string_equal(h.name, expected[i].name);
        assert_string_equal(h.value, expected[i].value);
    }
    assert_false(headers_next(&list, &at, &h));
    assert_string_equal(headers_find(&list, "a"), "one");
    assert_null(headers_find(&list, "one"));
}

static void word_is_found_whole_in_any_header_of_the_name(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf list = header_list("Upgrade: h2c\nupgrade: other , WebSocket\nAccept: tls");
    assert_true(headers_have_word(&list, "upgrade", "websocket"));
    assert_false(headers_have_word(&list, "upgrade", "web"));
    assert_false(headers_have_word(&list, "upgrade", "tls"));
}

static void request_header_is_screened_unless_a_table_names_it(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        field_fate fate;
    } rows[] = {
        {"Authorization", FIELD_KEPT},      {"X-Goog-Api-Key", FIELD_KEPT},
        {"anthropic-beta", FIELD_KEPT},     {"X-Stainless-OS", FIELD_KEPT},
        {"x-codex-turn-state", FIELD_KEPT}, {"anthropic-version", FIELD_SHARED},
        {"Content-Type", FIELD_SHARED},     {"Cookie", FIELD_DROPPED},
        {"X-Forwarded-For", FIELD_DROPPED}, {"Proxy-Authorization", FIELD_DROPPED},
        {"X-This-Hop", FIELD_DROPPED},      {"x-codex-turn-metadata", FIELD_SCREENED},
        {"x-stainless", FIELD_SCREENED},    {"authorization-note", FIELD_SCREENED},
        {"auth", FIELD_SCREENED},
    };
    CLEANUP(buf_free) buf list = header_list("Connection: keep-alive, x-this-hop");
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (request_header_fate(&list, rows[i].name) != rows[i].fate) {
            fail_msg("%s", rows[i].name);
        }
    }
}

static void reply_header_is_relayed_unless_it_would_mislead(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf list = header_list("Connection: x-this-hop");
    assert_true(reply_header_is_relayed(&list, "Retry-After"));
    assert_false(reply_header_is_relayed(&list, "Content-Encoding"));
    assert_false(reply_header_is_relayed(&list, "X-This-Hop"));
    assert_false(reply_header_is_relayed(&list, "Alt-Svc"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(list_keeps_order_and_repeats),
        cmocka_unit_test(word_is_found_whole_in_any_header_of_the_name),
        cmocka_unit_test(request_header_is_screened_unless_a_table_names_it),
        cmocka_unit_test(reply_header_is_relayed_unless_it_would_mislead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
