#include "unit.h"

#include "gateway/screen/escapes.h"

static void assert_view(const char *original, const char *expected)
{
    CLEANUP(unescaped_free) unescaped u = {0};
    assert_ok(unescape(&u, str_from(original), &err));
    assert_str_equal(u.text, str_from(expected));
}

static void escapes_in_strings_are_read(void **state)
{
    (void)state;
    assert_view("{\"a\": \"Ren\\u00e9e \\ud83c\\udf89 \\\"x\\\\\"} end", "{\"a\": \"Renée 🎉 \"x\\\"} end");
    assert_view("\"\\u0000 \\ud800\"", "\"\uFFFD \uFFFD\"");
}

static void a_string_of_lines_stands_on_lines_of_its_own(void **state)
{
    (void)state;
    assert_view("{\"out\":\"A=1\\nB=2\",\"n\":1}", "{\"out\":\nA=1\nB=2\n,\"n\":1}");
    assert_view("cut \"A=1\\nB=", "cut \nA=1\nB=");
}

static void other_backslashes_are_text(void **state)
{
    (void)state;
    assert_view("CORP\\nora \"C:\\Users\\nora\" \"end\\", "CORP\\nora \"C:\\Users\\nora\" \"end\\");
}

static void a_quote_inside_a_word_opens_no_string(void **state)
{
    (void)state;
    assert_view("plum\"Otter\\tern \"a\\tb\"", "plum\"Otter\\tern \"a\tb\"");
}

static void a_finding_maps_back_over_whole_escapes(void **state)
{
    (void)state;
    str original = STR("\"x\\n\\u00c9a Ren\\u00e9\\n\" y");
    CLEANUP(unescaped_free) unescaped u = {0};
    CLEANUP(buf_free) buf found = {0};
    CLEANUP(buf_free) buf mapped = {0};
    assert_ok(unescape(&u, original, &err));
    scrim_finding name = {.start = 3, .end = 12};
    assert_str_equal(str_slice(u.text, name.start, name.end), STR("Éa René"));
    assert_ok(BUF_PUSH(&found, name, &err));
    assert_ok(unescaped_map_back(&u, &mapped, &found, &err));
    name = *BUF_ITEMS(&mapped, scrim_finding);
    assert_str_equal(str_slice(original, name.start, name.end), STR("\\u00c9a Ren\\u00e9"));
}

static void only_an_escape_that_was_read_is_a_break(void **state)
{
    (void)state;
    str original = STR("\\n \"\\n\\\\n\\u000a\\t");
    CLEANUP(unescaped_free) unescaped u = {0};
    assert_ok(unescape(&u, original, &err));
    for (size_t at = 0; at < original.len; at++) {
        assert_int_equal(unescaped_has_break_at(&u, at), at == 4 || at == 15);
    }
}

static void a_value_has_a_plain_spelling_only_if_it_is_escaped(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf plain = {0};
    assert_ok(unescape_value(&plain, STR("plum\"Otter\\7731"), &err));
    assert_ok(unescape_value(&plain, STR("plum7731"), &err));
    assert_int_equal(plain.len, 0);
    assert_ok(unescape_value(&plain, STR("plum\\\"Otter\\\\7731"), &err));
    assert_str_equal(buf_view(&plain), STR("plum\"Otter\\7731"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_in_strings_are_read),
        cmocka_unit_test(a_string_of_lines_stands_on_lines_of_its_own),
        cmocka_unit_test(other_backslashes_are_text),
        cmocka_unit_test(a_quote_inside_a_word_opens_no_string),
        cmocka_unit_test(a_finding_maps_back_over_whole_escapes),
        cmocka_unit_test(only_an_escape_that_was_read_is_a_break),
        cmocka_unit_test(a_value_has_a_plain_spelling_only_if_it_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
