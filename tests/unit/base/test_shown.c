#include "unit.h"

#include "base/shown.h"
#include "base/utf8.h"

/* Forwards, then backwards. */
static void assert_shown(const char *written, const char *expected)
{
    str shown = str_from(expected);
    str text = str_from(written);
    size_t at = 0;
    size_t shown_at = 0;
    while (shown_at < shown.len) {
        assert_int_equal(shown_next(text, &at), utf8_next(shown, &shown_at));
    }
    assert_int_equal(at, text.len);
    while (shown_at > 0) {
        assert_int_equal(shown_previous(text, &at), utf8_previous(shown, &shown_at));
    }
    assert_int_equal(at, 0);
}

static void an_escape_is_its_character(void **state)
{
    (void)state;
    assert_shown("Ren\\u00e9e O\\u0027B \\u68EE川\\ud842\\udfb7", "Renée O'B 森川𠮷");
    assert_shown("\\\\u00e9\\\\ud842\\\\udfb7", "é𠮷");
}

static void a_colour_code_is_one_character(void **state)
{
    (void)state;
    assert_shown("\x1B[1;31mO\x1B[m\x1B[K \\u001b[38:5:9mz\\\\u001b[0m", "\x1BO\x1B\x1B \x1Bz\x1B");
}

static void what_only_begins_like_one_is_text(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "C:\\users\\n", "\\",   "\\u00e", "\\u00eg", "\\udfb7\\ud842", "\\ud842x", "\x1B[31",
        "\x1B[31x",     "[31m", "5m",     "m",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_shown(texts[i], texts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_escape_is_its_character),
        cmocka_unit_test(a_colour_code_is_one_character),
        cmocka_unit_test(what_only_begins_like_one_is_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
