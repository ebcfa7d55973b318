#include "unit.h"

#include "gateway/screen/marks.h"

static void append(buf *body, size_t start, size_t end, bool continues)
{
    mark m = {.found = {.start = start, .end = end, .kind = "iban"}, .continues = continues};
    assert_ok(marks_append(body, &m, &err));
}

static void the_bytes_are_those_of_format_1(void **state)
{
    (void)state;
    str stored = STR("\x02\x01\0\0\x04\x03\0\0\0\0\x80\x3f\x06\x09\x03\x04\x03"
                     "iban[x]");
    CLEANUP(buf_free) buf body = {0};
    mark m;
    str rest = stored;
    assert_true(marks_next(&m, &rest));
    assert_true(m.found.start == 0x102 && m.found.end == 0x304 && m.found.score == 1);
    assert_true(m.found.category == SCRIM_ACCOUNT && m.tag == TAG_LITERAL && m.continues);
    assert_int_equal(m.found.source, SCRIM_FROM_RULE);
    assert_string_equal(m.found.kind, "iban");
    assert_str_equal(m.spelling, STR("[x]"));
    assert_ok(marks_append(&body, &m, &err));
    assert_str_equal(buf_view(&body), stored);
}

static void an_unknown_kind_goes_by_its_category(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf body = {0};
    mark m = {.found = {.kind = "from_a_later_version", .category = SCRIM_SECRET}};
    assert_ok(marks_append(&body, &m, &err));
    str rest = buf_view(&body);
    assert_true(marks_next(&m, &rest));
    assert_string_equal(m.found.kind, "secret");
}

static void a_value_takes_in_its_further_parts(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf body = {0};
    append(&body, 0, 1, false);
    append(&body, 2, 7, true);
    append(&body, 9, 12, false);
    str rest = buf_view(&body);
    mark m;
    assert_true(marks_next_value(&m, &rest) && m.found.start == 0 && m.found.end == 7);
    assert_true(marks_next_value(&m, &rest) && m.found.start == 9 && m.found.end == 12);
    assert_false(marks_next_value(&m, &rest));
}

static void damaged_marks_do_not_fit(void **state)
{
    (void)state;
    static const size_t second[][2] = {{2, 3}, {1, 3}, {3, 2}, {2, 4}, {2, 6}};
    for (size_t i = 0; i < COUNT(second); i++) {
        CLEANUP(buf_free) buf body = {0};
        append(&body, 0, 2, false);
        append(&body, second[i][0], second[i][1], false);
        assert_int_equal(marks_fit(buf_view(&body), STR("abcé")), i == 0);
        assert_false(marks_fit(str_slice(buf_view(&body), 0, body.len - 1), STR("abcé")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_those_of_format_1),
        cmocka_unit_test(an_unknown_kind_goes_by_its_category),
        cmocka_unit_test(a_value_takes_in_its_further_parts),
        cmocka_unit_test(damaged_marks_do_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
