#include "unit.h"

#include "json/escape.h"

static void escapes_are_decoded(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a\\\"\\\\\\/\\b\\f\\n\\r\\t", "a\"\\/\b\f\n\r\t"},
        {"\\u00e9\\u00E9é한", "ééé한"},
        {"\\ud83c\\udf89", "🎉"},
        {"\\u0000|\\ud83c|\\udf89|\\ud83c\\ud83c\\udf89", "\uFFFD|\uFFFD|\uFFFD|\uFFFD🎉"},
        {"\\x \\u12 \\", "\\x \\u12 \\"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        CLEANUP(buf_free) buf text = {0};
        assert_ok(escape_decode(&text, str_from(cases[i][0]), &err));
        assert_str_equal(buf_view(&text), str_from(cases[i][1]));
    }
}

static void exact_decoding_can_be_undone(void **state)
{
    (void)state;
    str raw = STR("\\u0000 \\ud83c \\udf89 \\u001f \\n\\\"\\\\ / é 한");
    CLEANUP(buf_free) buf text = {0};
    CLEANUP(buf_free) buf again = {0};
    assert_ok(escape_decode_exactly(&text, raw, &err));
    assert_ok(escape_encode(&again, buf_view(&text), &err));
    assert_str_equal(buf_view(&again), raw);
}

static void offsets_lead_back_to_the_raw_bytes(void **state)
{
    (void)state;
    str raw = STR("a\\n\\ud83c\\udf89\\u0000é\\u00e9z");
    static const size_t offsets[][2] = {{0, 0}, {1, 1}, {2, 3}, {6, 15}, {9, 21}, {11, 23}, {13, 29}, {14, 30}};
    escape_cursor running = {0};
    for (size_t i = 0; i < COUNT(offsets); i++) {
        assert_int_equal(escape_seek(&running, raw, offsets[i][0]), offsets[i][1]);
        assert_int_equal(escape_seek(&(escape_cursor){0}, raw, offsets[i][0]), offsets[i][1]);
    }
}

static void a_cut_escape_waits_for_the_rest(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a\\", "a"},           {"a\\\\", "a\\\\"},       {"a\\u00e", "a"},
        {"a\\ud83c", "a"},      {"a\\ud83c\\udf8", "a"},  {"\\ud83c\\udf89", "\\ud83c\\udf89"},
        {"\\\\u00", "\\\\u00"}, {"\\ud83cx", "\\ud83cx"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        size_t at = 0;
        str raw = str_from(cases[i][0]);
        assert_str_equal(escape_take_settled(raw, &at, false), str_from(cases[i][1]));
        assert_str_equal(escape_take_settled(raw, &at, true), str_from(cases[i][0] + strlen(cases[i][1])));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_are_decoded),
        cmocka_unit_test(exact_decoding_can_be_undone),
        cmocka_unit_test(offsets_lead_back_to_the_raw_bytes),
        cmocka_unit_test(a_cut_escape_waits_for_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
