#include "rules/matcher.h"
#include "unit.h"

static size_t n_judged;

static bool count_and_refuse(candidate *c)
{
    (void)c;
    n_judged++;
    return false;
}

static scrim_status run_alone(const rule *row, str text)
{
    CLEANUP(matcher_free) matcher m = {0};
    CLEANUP(buf_free) buf matches = {0};
    n_judged = 0;
    TRY(matcher_add(&m, row, &err));
    return matcher_run(&m, &matches, text, &err);
}

static void a_pattern_is_compiled_only_at_its_trigger(void **state)
{
    (void)state;
    const rule broken = {.kind = "broken", .triggers = "plum", .pattern = "("};
    assert_ok(run_alone(&broken, STR("plus")));
    assert_fails(run_alone(&broken, STR("a PLUM")), SCRIM_ERR_SCAN, "the rule for broken failed");
}

static void a_failure_of_the_matcher_fails_the_scan(void **state)
{
    (void)state;
    const rule greedy = {.kind = "greedy", .triggers = "a", .pattern = "(*NO_JIT)(*LIMIT_MATCH=10)(a+)+\\d"};
    assert_fails(run_alone(&greedy, STR("aaaaaaaaaaaaaaaaaaaa")), SCRIM_ERR_SCAN, "limit");
}

static void no_position_is_tried_twice(void **state)
{
    (void)state;
    const rule row = {.kind = "a", .triggers = "a|aa", .lead_bytes = 4, .pattern = "a", .valid = count_and_refuse};
    assert_ok(run_alone(&row, STR("aaaaaaaa ")));
    assert_int_equal(n_judged, 8);
}

static void a_long_refused_match_is_not_read_again(void **state)
{
    (void)state;
    char text[4096];
    memset(text, 'a', sizeof text);
    const rule row = {.kind = "a", .triggers = "a", .pattern = "a++", .valid = count_and_refuse};
    assert_ok(run_alone(&row, (str){text, sizeof text}));
    assert_int_equal(n_judged, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_is_compiled_only_at_its_trigger),
        cmocka_unit_test(a_failure_of_the_matcher_fails_the_scan),
        cmocka_unit_test(no_position_is_tried_twice),
        cmocka_unit_test(a_long_refused_match_is_not_read_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
