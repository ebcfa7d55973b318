#include "unit.h"

#include "base/map.h"

static void empty_map_holds_nothing(void **state)
{
    (void)state;
    map m = {0};
    assert_false(map_get(&m, NULL, STR("")));
}

static void put_replaces_a_value(void **state)
{
    (void)state;
    CLEANUP(map_free) map m = {0};
    size_t value = 0;
    assert_ok(map_put(&m, STR("a"), 1, &err));
    assert_ok(map_put(&m, STR("a"), 2, &err));
    assert_true(map_get(&m, &value, STR("a")));
    assert_int_equal(value, 2);
    assert_int_equal(m.count, 1);
}

static void keys_are_exact_bytes(void **state)
{
    (void)state;
    CLEANUP(map_free) map m = {0};
    const str keys[] = {STR(""), STR("a"), STR("A"), STR("a\0"), STR("a\0b")};
    for (size_t i = 0; i < COUNT(keys); i++) {
        assert_false(map_get(&m, NULL, keys[i]));
        assert_ok(map_put(&m, keys[i], i, &err));
        assert_true(map_get(&m, NULL, keys[i]));
    }
}

static void keys_are_copied_and_survive_growth(void **state)
{
    (void)state;
    CLEANUP(map_free) map m = {0};
    size_t n;
    const str key = {(const char *)&n, sizeof n};
    for (n = 0; n < 10000; n += 2) {
        assert_ok(map_put(&m, key, n * 3, &err));
    }
    for (n = 0; n < 10000; n++) {
        size_t value = 1;
        assert_int_equal(map_get(&m, &value, key), n % 2 == 0);
        assert_int_equal(value, n % 2 == 0 ? n * 3 : 1);
    }
}

static void freed_map_can_be_used_again(void **state)
{
    (void)state;
    CLEANUP(map_free) map m = {0};
    assert_ok(map_put(&m, STR("a"), 1, &err));
    map_free(&m);
    assert_ok(map_put(&m, STR("b"), 2, &err));
    assert_false(map_get(&m, NULL, STR("a")));
    assert_int_equal(m.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_map_holds_nothing),     cmocka_unit_test(put_replaces_a_value),
        cmocka_unit_test(keys_are_exact_bytes),        cmocka_unit_test(keys_are_copied_and_survive_growth),
        cmocka_unit_test(freed_map_can_be_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
