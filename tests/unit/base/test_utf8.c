#include "unit.h"

#include "base/utf8.h"

#define SAMPLE STR("aé森🎉z")

static const int32_t characters[] = {'a', 0xE9, 0x68EE, 0x1F389, 'z'};
static const size_t starts[] = {0, 1, 3, 6, 10, 11};

static void next_steps_over_each_width(void **state)
{
    (void)state;
    size_t at = 0;
    for (size_t i = 0; i < COUNT(characters); i++) {
        assert_int_equal(utf8_next(SAMPLE, &at), characters[i]);
        assert_int_equal(at, starts[i + 1]);
    }
}

static void previous_steps_back_over_each_width(void **state)
{
    (void)state;
    size_t at = SAMPLE.len;
    for (size_t i = COUNT(characters); i-- > 0;) {
        assert_int_equal(utf8_previous(SAMPLE, &at), characters[i]);
        assert_int_equal(at, starts[i]);
    }
}

static void counts_add_up_wherever_text_is_cut(void **state)
{
    (void)state;
    for (size_t cut = 0; cut <= SAMPLE.len; cut++) {
        size_t n_before = utf8_count(str_slice(SAMPLE, 0, cut));
        assert_int_equal(n_before + utf8_count(str_slice(SAMPLE, cut, SAMPLE.len)), COUNT(characters));
    }
}

static void steps_stay_inside_a_cut_character(void **state)
{
    (void)state;
    str middle = str_slice(SAMPLE, 7, 9);
    size_t at = middle.len;
    (void)utf8_previous(middle, &at);
    assert_int_equal(at, 0);
    (void)utf8_next(str_slice(SAMPLE, 6, 8), &at);
    assert_int_equal(at, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(next_steps_over_each_width),
        cmocka_unit_test(previous_steps_back_over_each_width),
        cmocka_unit_test(counts_add_up_wherever_text_is_cut),
        cmocka_unit_test(steps_stay_inside_a_cut_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
