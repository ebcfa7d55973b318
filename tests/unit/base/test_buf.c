#include "unit.h"

#include "base/buf.h"

static void empty_buf_views_as_an_empty_string(void **state)
{
    (void)state;
    buf b = {0};
    assert_ok(buf_append(&b, (str){NULL, 0}, &err));
    assert_non_null(buf_view(&b).ptr);
    assert_int_equal(buf_view(&b).len, 0);
}

static void items_survive_growth(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf b = {0};
    for (uint32_t i = 0; i < 10000; i++) {
        assert_ok(BUF_PUSH(&b, i, &err));
    }
    assert_int_equal(BUF_COUNT(&b, uint32_t), 10000);
    for (uint32_t i = 0; i < 10000; i++) {
        assert_int_equal(BUF_ITEMS(&b, uint32_t)[i], i);
    }
}

static void cap_is_exact_and_outlives_a_free(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf b = {.max_len = 4};
    assert_ok(buf_append(&b, STR("abcd"), &err));
    assert_fails(buf_append(&b, STR("e"), &err), SCRIM_ERR_LIMIT, "4 bytes");
    assert_str_equal(buf_view(&b), STR("abcd"));
    buf_free(&b);
    assert_fails(buf_append(&b, STR("abcde"), &err), SCRIM_ERR_LIMIT, "4 bytes");
}

static void sizes_that_overflow_change_nothing(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf b = {0};
    assert_ok(buf_append(&b, STR("ab"), &err));
    assert_fails(buf_reserve(&b, SIZE_MAX - 1, &err), SCRIM_ERR_MEMORY, "out of memory");
    assert_fails(buf_resize(&b, SIZE_MAX / 4 + 2, 4, &err), SCRIM_ERR_MEMORY, "out of memory");
    assert_str_equal(buf_view(&b), STR("ab"));
}

static void resize_keeps_the_front(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf b = {0};
    assert_ok(buf_append(&b, STR("abcdef"), &err));
    assert_ok(buf_resize(&b, 1000, 2, &err));
    assert_int_equal(b.len, 2000);
    assert_ok(buf_resize(&b, 2, 2, &err));
    assert_str_equal(buf_view(&b), STR("abcd"));
}

static void printf_appends_and_terminates(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf b = {0};
    assert_ok(buf_printf(&b, &err, "%s-", "a"));
    assert_ok(buf_printf(&b, &err, "%62d", 7));
    assert_int_equal(b.len, 64);
    assert_true(str_starts_with(buf_view(&b), STR("a- ")));
    assert_string_equal(b.ptr + 62, " 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_buf_views_as_an_empty_string),
        cmocka_unit_test(items_survive_growth),
        cmocka_unit_test(cap_is_exact_and_outlives_a_free),
        cmocka_unit_test(sizes_that_overflow_change_nothing),
        cmocka_unit_test(resize_keeps_the_front),
        cmocka_unit_test(printf_appends_and_terminates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
