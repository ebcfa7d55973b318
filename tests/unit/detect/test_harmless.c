#include "unit.h"

#include "base/buf.h"
#include "detect/harmless.h"

/* The span is in braces. */
static bool is_harmless(scrim_category category, const char *marked)
{
    int start = (int)strcspn(marked, "{");
    int len = (int)strcspn(marked + start + 1, "}");
    CLEANUP(buf_free) buf text = {0};
    assert_ok(buf_printf(&text, &err, "%.*s%.*s%s", start, marked, len, marked + start + 1, marked + start + len + 2));
    scrim_finding f = {.start = (size_t)start, .end = (size_t)start + (size_t)len, .category = category};
    return span_is_harmless(&f, buf_view(&text));
}

static void a_file_path_is_no_url(void **state)
{
    (void)state;
    assert_true(is_harmless(SCRIM_URL, "open {/home/ovarnek/app/main.c} now"));
    assert_true(is_harmless(SCRIM_URL, "\"ok\\n/var/folders/{me/79ewpekj1}/T\""));
    assert_true(is_harmless(SCRIM_SECRET, "D:\\temp\\{x7Qm29}\\new"));
    assert_true(is_harmless(SCRIM_OTHER, "~/{code/shop}"));
    assert_false(is_harmless(SCRIM_URL, "{https://varnek.example/home/odile}"));
    assert_false(is_harmless(SCRIM_URL, "\"/tmp/a\\n{varnek.example/odile}\""));
    assert_false(is_harmless(SCRIM_SECRET, "GET /reset/{x7Qm29}"));
    assert_false(is_harmless(SCRIM_SECRET, "/usr/bin/login {x7Qm29}"));
    assert_false(is_harmless(SCRIM_SECRET, "/tmp/{a x7Qm29}"));
}

static void a_name_in_a_path_stays_a_finding(void **state)
{
    (void)state;
    assert_false(is_harmless(SCRIM_PERSON, "/srv/clients/{Varnek}/a.pdf"));
    assert_false(is_harmless(SCRIM_OTHER, "/media/{ovarnek}/disk"));
}

static void the_words_of_code_are_no_names(void **state)
{
    (void)state;
    assert_true(is_harmless(SCRIM_OTHER, "login?: {boolean};"));
    assert_true(is_harmless(SCRIM_OTHER, "<{task-list}>"));
    assert_true(is_harmless(SCRIM_PERSON, "{Yields}:"));
    assert_true(is_harmless(SCRIM_ADDRESS, "{30000, min 10000, max 3600000}"));
    assert_false(is_harmless(SCRIM_PERSON, "{Max Page}"));
    assert_false(is_harmless(SCRIM_OTHER, "{user_48213}"));
    assert_false(is_harmless(SCRIM_OTHER, "{odile-admin}"));
    assert_false(is_harmless(SCRIM_SECRET, "{admin}"));
    assert_false(is_harmless(SCRIM_ADDRESS, "{14 Main}"));
}

static void a_tag_is_told_from_a_nickname_by_its_end_tag(void **state)
{
    (void)state;
    assert_true(is_harmless(SCRIM_OTHER, "<{fork_turns}>1</fork_turns>"));
    assert_true(is_harmless(SCRIM_OTHER, "1</{fork_turns}>"));
    assert_false(is_harmless(SCRIM_OTHER, "<{ovarnek}> hello"));
}

static void what_agents_say_of_themselves_is_left(void **state)
{
    (void)state;
    assert_true(is_harmless(SCRIM_PERSON, "By: {Claude Opus 5.6}"));
    assert_true(is_harmless(SCRIM_PERSON, "{Claude} Code is a tool"));
    assert_true(is_harmless(SCRIM_DATE, "Today's date is {2026-03-04}."));
    assert_true(is_harmless(SCRIM_DATE, "<current_date>{2026-03-04}"));
    assert_true(is_harmless(SCRIM_EMAIL, "{git@forge.example}:shop/app.git"));
    assert_true(is_harmless(SCRIM_PERSON, "{haiku}"));
    assert_false(is_harmless(SCRIM_PERSON, "Dear {Haiku},"));
    assert_false(is_harmless(SCRIM_PERSON, "Dear {Claude},"));
    assert_false(is_harmless(SCRIM_PERSON, "Claude Code met {Claude Daubrac}"));
    assert_false(is_harmless(SCRIM_DATE, "Her birth date is {1988-03-04}."));
    assert_false(is_harmless(SCRIM_EMAIL, "write to {git@varnek.example} now"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_path_is_no_url),
        cmocka_unit_test(a_name_in_a_path_stays_a_finding),
        cmocka_unit_test(the_words_of_code_are_no_names),
        cmocka_unit_test(a_tag_is_told_from_a_nickname_by_its_end_tag),
        cmocka_unit_test(what_agents_say_of_themselves_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
