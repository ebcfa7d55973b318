#include "unit.h"

#include "json/numbers.h"
#include "json/tree.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool read_folded(float *out, size_t count, const char *json)
{
    CLEANUP(tree_free) tree t = {.folds_numbers = true};
    return tree_scan(&t, str_from(json), "it", NULL) == SCRIM_OK && numbers_read(out, count, tree_root(&t));
}

static void any_float_comes_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        float value = ldexpf(random_signed(&seed), (int)random_below(&seed, 277) - 150);
        char json[160];
        (void)snprintf(json, sizeof json, "[%.17g,%.8E,%.60f]", (double)value, (double)value, (double)value);
        float back[3];
        if (!read_folded(back, 3, json) || back[0] != value || back[1] != value || back[2] != value) {
            fail_msg("%s", json);
        }
    }
}

static void spaces_and_extreme_exponents_are_read(void **state)
{
    (void)state;
    float got[4];
    assert_true(read_folded(got, 4, "[ 0e999999999999999999999 ,\n1e-999999999999999999999,\t-12E+2,7\r]"));
    assert_memory_equal(got, ((float[]){0, 0, -1200, 7}), sizeof got);
}

static void anything_but_that_many_numbers_is_refused(void **state)
{
    (void)state;
    static const char *const cases[] = {"[]",       "[1]",    "[1,]",    "[1,2,]",   "[1,2,3]",   "[1 2]",   "[1,02]",
                                        "[1,2.]",   "[1,-]",  "[1,NaN]", "[null,1]", "[1,\"2\"]", "[1,[2]]", "[[1,2]]",
                                        "[1,4e38]", "[1,2e]", "[1,2",    "{}",       "12"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        float got[2];
        if (read_folded(got, 2, cases[i])) {
            fail_msg("%s", cases[i]);
        }
    }
}

static void a_folded_row_is_one_node(void **state)
{
    (void)state;
    CLEANUP(tree_free) tree t = {.folds_numbers = true};
    assert_ok(tree_scan(&t, STR("{\"rows\": [[1,2,3], [ -4,5,6]], \"size\": 12e8}"), "it", &err));
    assert_int_equal(BUF_COUNT(&t.nodes, node), 7);
    assert_true(numbers_read_one(node_member(tree_root(&t), "size")) == 12e8F);
    assert_true(isnan(numbers_read_one(node_member(tree_root(&t), "rows"))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_float_comes_back_exactly),
        cmocka_unit_test(spaces_and_extreme_exponents_are_read),
        cmocka_unit_test(anything_but_that_many_numbers_is_refused),
        cmocka_unit_test(a_folded_row_is_one_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
