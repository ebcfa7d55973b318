#include "unit.h"

static void system_error_is_described(void **state)
{
    (void)state;
    errno = ENOENT;
    assert_fails(error_errno(&err, "cannot open %s", "a"), SCRIM_ERR_IO, "cannot open a: No such file");
    assert_int_equal(err.status, SCRIM_ERR_IO);
}

static void long_message_is_cut_short(void **state)
{
    (void)state;
    errno = ENOENT;
    assert_int_equal(error_errno(&err, "%2000d", 1), SCRIM_ERR_IO);
    assert_int_equal(strlen(err.message), sizeof err.message - 1);
}

static void status_comes_without_a_place_for_the_message(void **state)
{
    (void)state;
    assert_int_equal(error_no_memory(NULL), SCRIM_ERR_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(system_error_is_described),
        cmocka_unit_test(long_message_is_cut_short),
        cmocka_unit_test(status_comes_without_a_place_for_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
