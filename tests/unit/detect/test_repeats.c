#include "marked.h"

#include "detect/findings.h"
#include "detect/repeats.h"

/* `marked` has its first findings in square brackets, and all that should come out in braces too. */
static void assert_repeats(scrim_category category, float score, const char *marked)
{
    CLEANUP(buf_free) buf plain = {0};
    CLEANUP(buf_free) buf expected = {0};
    CLEANUP(buf_free) buf findings = {0};
    scrim_finding f = {.category = category, .score = score};
    for (const char *c = marked; *c != '\0'; c++) {
        f.start = *c == '[' ? plain.len : f.start;
        f.end = plain.len;
        assert_ok(*c == ']' ? BUF_PUSH(&findings, f, &err) : SCRIM_OK);
        assert_ok(buf_append(&plain, (str){c, strchr("[]{}", *c) == NULL}, &err));
        assert_ok(buf_printf(&expected, &err, "%c", *c == '[' ? '{' : *c == ']' ? '}' : *c));
    }
    scrim_text *text = NULL;
    assert_ok(scrim_text_from_memory(&text, plain.ptr, plain.len, &err));
    assert_ok(repeats_find(&findings, text, &err));
    scrim_text_close(text);
    findings_merge(&findings);
    assert_marked(buf_view(&plain), &findings, expected.ptr);
}

static void a_whole_word_repeats_before_and_after(void **state)
{
    (void)state;
    assert_repeats(SCRIM_PERSON, 0.65F, "{Varnek}, [Varnek]; Varneks, xVarnek, varnek, Varnek\u0301 and {Varnek}");
}

static void underscores_hyphens_and_escapes_are_edges(void **state)
{
    (void)state;
    assert_repeats(SCRIM_OTHER, 1, "[ovarnek] db_{ovarnek}_prod {ovarnek}-laptop \\n{ovarnek} ovarnek2");
}

static void a_value_may_be_joined_to_an_option_or_a_percent_escape(void **state)
{
    (void)state;
    assert_repeats(SCRIM_SECRET, 1, "[plum7731] 7z -p{plum7731} '-P{plum7731}' app%3A{plum7731}%40db re-splum7731");
}

static void scripts_without_spaces_need_no_edge(void **state)
{
    (void)state;
    assert_repeats(SCRIM_PERSON, 1, "担当は[森川灯子]です。{森川灯子}様へ、[Odile]と{Odile}が");
}

static void the_longest_value_wins(void **state)
{
    (void)state;
    assert_repeats(SCRIM_PERSON, 1, "[Odile], [Odile Varnek], {Odile Varnek}, {Odile} Varneks");
}

static void unsure_and_short_values_do_not_repeat(void **state)
{
    (void)state;
    assert_repeats(SCRIM_PERSON, 0.64F, "[Varnek] Varnek");
    assert_repeats(SCRIM_PERSON, 1, "[Zoë] Zoë [Zoey] {Zoey}");
}

static void a_password_that_is_an_ordinary_word_does_not_repeat(void **state)
{
    (void)state;
    assert_repeats(SCRIM_SECRET, 1, "[postgres] postgres [Admin] Admin [SECRET] SECRET");
    assert_repeats(SCRIM_SECRET, 1,
                   "[plum7731] {plum7731} [plumOtter] {plumOtter} [qzvkwhxmrtplbncd] {qzvkwhxmrtplbncd}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_word_repeats_before_and_after),
        cmocka_unit_test(underscores_hyphens_and_escapes_are_edges),
        cmocka_unit_test(a_value_may_be_joined_to_an_option_or_a_percent_escape),
        cmocka_unit_test(scripts_without_spaces_need_no_edge),
        cmocka_unit_test(the_longest_value_wins),
        cmocka_unit_test(unsure_and_short_values_do_not_repeat),
        cmocka_unit_test(a_password_that_is_an_ordinary_word_does_not_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
