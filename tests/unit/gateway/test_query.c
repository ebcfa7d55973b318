#include "unit.h"

#include "gateway/http/query.h"

static void fields_are_split_at_the_first_equals_sign(void **state)
{
    (void)state;
    static const char *const expected[][3] = {{"a=1=2", "a", "1=2"}, {"bare", "bare", ""}, {"=x", "", "x"}};
    str query = STR("&a=1=2&&bare&=x&");
    query_field field;
    for (size_t i = 0; i < COUNT(expected); i++) {
        assert_true(query_next(&query, &field));
        assert_str_equal(field.whole, str_from(expected[i][0]));
        assert_str_equal(field.name, str_from(expected[i][1]));
        assert_str_equal(field.value, str_from(expected[i][2]));
    }
    assert_false(query_next(&query, &field));
}

static void plus_is_a_space_and_a_lone_percent_stays(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf text = {0};
    assert_ok(query_decode(&text, STR("a+b%2Bc%c3%a9%zz100%"), &err));
    assert_str_equal(buf_view(&text), STR("a b+cé%zz100%"));
}

static void every_byte_survives_and_none_is_syntax(void **state)
{
    (void)state;
    char bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)i;
    }
    CLEANUP(buf_free) buf spelled = {0};
    CLEANUP(buf_free) buf text = {0};
    assert_ok(query_encode(&spelled, (str){bytes, sizeof bytes}, &err));
    assert_null(strpbrk(spelled.ptr, "&=#+? \r\n"));
    assert_ok(query_decode(&text, buf_view(&spelled), &err));
    assert_str_equal(buf_view(&text), (str){bytes, sizeof bytes});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_split_at_the_first_equals_sign),
        cmocka_unit_test(plus_is_a_space_and_a_lone_percent_stays),
        cmocka_unit_test(every_byte_survives_and_none_is_syntax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
