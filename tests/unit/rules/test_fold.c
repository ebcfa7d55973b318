#include "rules/fold.h"
#include "unit.h"

static void assert_folds_to(str original, str plain)
{
    CLEANUP(fold_free) folded view = {0};
    assert_ok(fold_text(&view, original, &err));
    assert_str_equal(view.text, plain);
}

static void text_with_nothing_to_fold_is_not_copied(void **state)
{
    (void)state;
    str original = STR("plain, café, 森川");
    CLEANUP(fold_free) folded view = {0};
    assert_ok(fold_text(&view, original, &err));
    assert_ptr_equal(view.text.ptr, original.ptr);
}

static void dress_is_made_plain(void **state)
{
    (void)state;
    assert_folds_to(STR("\uFEFFa\u200Bb\u00ADc\u2060d\uFE0F"), STR("abcd"));
    assert_folds_to(STR("ａ＠Ｂ．１"), STR("a@B.1"));
    assert_folds_to(STR("a\u00A0b\u3000c\u2011d\u2212e“’"), STR("a b c-d-e\"'"));
    assert_folds_to(STR("٠٩ ४ 𝟗"), STR("09 4 9"));
}

static void long_dashes_are_hyphens_only_between_digits(void **state)
{
    (void)state;
    assert_folds_to(STR("０３ー１2—3 カード—x"), STR("03-12-3 カード—x"));
}

static void ranges_map_back_without_dropped_neighbours(void **state)
{
    (void)state;
    CLEANUP(fold_free) folded view = {0};
    assert_ok(fold_text(&view, STR("é\u200B１\u200B２\u200Bé"), &err));
    assert_str_equal(view.text, STR("é12é"));
    assert_int_equal(fold_original_end(&view, 2), 2);
    assert_int_equal(fold_original_start(&view, 2), 5);
    assert_int_equal(fold_original_end(&view, 4), 14);
    assert_int_equal(fold_original_start(&view, 4), 17);
    assert_int_equal(fold_original_end(&view, 6), 19);
}

static void escapes_of_letters_and_colour_codes_are_read_through(void **state)
{
    (void)state;
    CLEANUP(fold_free) folded view = {0};
    assert_ok(fold_text(&view, STR("\x1b[1mRen\\u00e9\x1b[0m\\u0022\\n"), &err));
    assert_str_equal(view.text, STR("René\\u0022\\n"));
    assert_int_equal(fold_original_start(&view, 0), 4);
    assert_int_equal(fold_original_end(&view, 5), 13);
    assert_int_equal(fold_original_end(&view, 6), 18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_with_nothing_to_fold_is_not_copied),
        cmocka_unit_test(dress_is_made_plain),
        cmocka_unit_test(long_dashes_are_hyphens_only_between_digits),
        cmocka_unit_test(ranges_map_back_without_dropped_neighbours),
        cmocka_unit_test(escapes_of_letters_and_colour_codes_are_read_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
