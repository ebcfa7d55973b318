#include "unit.h"

#include "base/arena.h"

static void arrays_are_zeroed_aligned_and_apart(void **state)
{
    (void)state;
    CLEANUP(arena_free) arena a = {0};
    unsigned char *arrays[100];
    for (size_t n = 0; n < COUNT(arrays); n++) {
        arrays[n] = arena_array(&a, n, 3);
        assert_non_null(arrays[n]);
        assert_int_equal((uintptr_t)arrays[n] % 64, 0);
        for (size_t i = 0; i < n * 3; i++) {
            assert_int_equal(arrays[n][i], 0);
            arrays[n][i] = (unsigned char)n;
        }
    }
    for (size_t n = 1; n < COUNT(arrays); n++) {
        assert_int_equal(arrays[n][0], n);
        assert_int_equal(arrays[n][n * 3 - 1], n);
    }
    assert_false(a.failed);
}

static void overflow_is_remembered_until_the_arena_is_freed(void **state)
{
    (void)state;
    CLEANUP(arena_free) arena a = {0};
    assert_null(arena_array(&a, SIZE_MAX / 4 + 2, 4));
    assert_null(arena_array(&a, SIZE_MAX - 8, 1));
    assert_non_null(arena_array(&a, 1, 1));
    assert_true(a.failed);
    arena_free(&a);
    assert_false(a.failed);
    assert_non_null(arena_array(&a, 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_zeroed_aligned_and_apart),
        cmocka_unit_test(overflow_is_remembered_until_the_arena_is_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
