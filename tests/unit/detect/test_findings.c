#include "unit.h"

#include "detect/findings.h"

static scrim_finding merged(scrim_finding a, scrim_finding b)
{
    CLEANUP(buf_free) buf findings = {0};
    assert_ok(BUF_PUSH(&findings, a, &err));
    assert_ok(BUF_PUSH(&findings, b, &err));
    findings_merge(&findings);
    assert_int_equal(BUF_COUNT(&findings, scrim_finding), 1);
    return *BUF_ITEMS(&findings, scrim_finding);
}

static void the_best_founded_describes_the_union(void **state)
{
    (void)state;
    const scrim_finding rising[] = {
        {.start = 3, .end = 9, .kind = "unsure", .source = SCRIM_FROM_MODEL, .score = 0.5F},
        {.start = 0, .end = 8, .kind = "repeated", .source = SCRIM_FROM_REPEAT, .score = 1},
        {.start = 4, .end = 12, .kind = "sure", .source = SCRIM_FROM_MODEL, .score = 0.7F},
        {.start = 2, .end = 7, .kind = "surer", .source = SCRIM_FROM_MODEL, .score = 1},
        {.start = 5, .end = 6, .kind = "iban", .source = SCRIM_FROM_RULE, .score = 1},
    };
    for (size_t better = 1; better < COUNT(rising); better++) {
        for (size_t worse = 0; worse < better; worse++) {
            scrim_finding f = merged(rising[better], rising[worse]);
            assert_string_equal(f.kind, rising[better].kind);
            assert_true(f.score == rising[better].score);
            assert_int_equal(f.start, min_size(rising[better].start, rising[worse].start));
            assert_int_equal(f.end, max_size(rising[better].end, rising[worse].end));
        }
    }
}

static uint64_t bits_of(const scrim_finding *f)
{
    return (UINT64_C(1) << f->end) - (UINT64_C(1) << f->start);
}

static void merging_covers_just_what_was_covered_in_order(void **state)
{
    (void)state;
    uint64_t seed = 11;
    for (size_t round = 0; round < 2000; round++) {
        CLEANUP(buf_free) buf findings = {0};
        uint64_t covered = 0;
        for (size_t n = random_below(&seed, 10); n > 0; n--) {
            scrim_finding f = {.start = random_below(&seed, 50), .source = random_below(&seed, 3)};
            f.end = f.start + 1 + random_below(&seed, 12);
            covered |= bits_of(&f);
            assert_ok(BUF_PUSH(&findings, f, &err));
        }
        findings_merge(&findings);
        const scrim_finding *all = BUF_ITEMS(&findings, scrim_finding);
        for (size_t i = 0; i < BUF_COUNT(&findings, scrim_finding); i++) {
            assert_true(i == 0 || all[i - 1].end <= all[i].start);
            covered ^= bits_of(&all[i]);
        }
        assert_int_equal(covered, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_founded_describes_the_union),
        cmocka_unit_test(merging_covers_just_what_was_covered_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
