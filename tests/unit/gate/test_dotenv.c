#include "unit.h"

#include "gate/dotenv.h"

static scrim_status list_value(void *context, str value, scrim_error *error)
{
    return buf_printf(context, error, "<%.*s>", (int)value.len, value.ptr);
}

static void assert_values(const char *file, const char *expected)
{
    CLEANUP(buf_free) buf listed = {0};
    assert_ok(dotenv_each_value(str_from(file), list_value, &listed, &err));
    assert_str_equal(buf_view(&listed), str_from(expected));
}

static void each_way_of_writing_gives_the_value_alone(void **state)
{
    (void)state;
    static const char *const files[] = {
        "A=plum#7731",
        "\xEF\xBB\xBF# B=other-1\r\n\r\n  export A = plum#7731  # old-2\r\nno value\r\nC=\r\n",
        "A='plum#7731' # note\rB=",
        "A=\"plum#7731\"\n=\n",
        "A=`plum#7731`",
        "B= # fill it in\nA=plum#7731",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_values(files[i], "<plum#7731>");
    }
}

static void a_value_comes_with_and_without_its_escapes(void **state)
{
    (void)state;
    assert_values("A=\"plum\\\"Otter\\\\7731\"", "<plum\\\"Otter\\\\7731><plum\"Otter\\7731>");
    assert_values("A=\"line-1\\nline-2\"", "<line-1\\nline-2><line-1><line-2>");
    assert_values("A=\"line-1\r\n  line-2\"\nB=next-3", "<line-1><line-2><next-3>");
}

static void a_quote_that_does_not_close_the_value_is_part_of_it(void **state)
{
    (void)state;
    assert_values("A=\"plum7731\nB='x'y-22\nC=\"end\\", "<\"plum7731><'x'y-22><\"end\\>");
}

static void settings_are_left_unless_their_name_means_a_secret(void **state)
{
    (void)state;
    assert_values("PORT=8080\nDEBUG=True\nMODE=production\nLEVEL=INFO\nHOST=127.0.0.1\nDB_PASS=x1\n", "");
    assert_values("export DB_PASS=swordfish\nAPI_TOKEN=8080\nCODE=44213377\nB=7secret",
                  "<swordfish><8080><44213377><7secret>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_writing_gives_the_value_alone),
        cmocka_unit_test(a_value_comes_with_and_without_its_escapes),
        cmocka_unit_test(a_quote_that_does_not_close_the_value_is_part_of_it),
        cmocka_unit_test(settings_are_left_unless_their_name_means_a_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
