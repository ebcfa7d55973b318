#include "home.h"

#include "gate/dump.h"
#include "gateway/screen/known.h"

/* As another gateway would. */
static void note(str value, const char *kind)
{
    CLEANUP(known_free) known k;
    CLEANUP(history_batch_free) history_batch b = {0};
    known_init(&k, past);
    mark about = {.found = {.kind = kind, .category = SCRIM_SECRET}, .tag = SCRIM_SECRET};
    assert_ok(known_note(&k, &b, value, &about, false, &err));
    assert_ok(history_commit(past, &b, &err));
}

static size_t count_in(known *k, str text, size_t first_start)
{
    CLEANUP(buf_free) buf findings = {0};
    assert_ok(known_refresh(k, &err));
    assert_ok(known_search(k, &findings, text, &err));
    assert_true(findings.len == 0 || BUF_ITEMS(&findings, scrim_finding)->start == first_start);
    return BUF_COUNT(&findings, scrim_finding);
}

static void a_value_is_found_as_a_whole_word_once_it_is_noted(void **state)
{
    (void)state;
    CLEANUP(known_free) known k;
    known_init(&k, past);
    str text = STR("with plum-Otter-7731, not plum-Otter-77312 or plum-Otter-7732; é_plum-Otter-7731");
    assert_int_equal(count_in(&k, text, 0), 0);
    note(STR("plum-Otter-7731"), "url_password");
    assert_int_equal(count_in(&k, text, 5), 2);
    assert_int_equal(count_in(&k, STR("7z -pplum-Otter-7731 app%3Aplum-Otter-7731"), 5), 2);
    mark about;
    assert_true(known_describe(&k, &about, STR("plum-Otter-7731")));
    assert_string_equal(about.found.kind, "url_password");
}

static void the_longest_value_is_found_wherever_it_stands(void **state)
{
    (void)state;
    static char text[6000];
    CLEANUP(known_free) known k;
    known_init(&k, past);
    memset(text, '7', sizeof text);
    note((str){text, REPEAT_MAX_BYTES}, "secret");
    for (size_t start = 4090; start < 4100; start++) {
        memset(text, ' ', sizeof text);
        memset(text + start, '7', REPEAT_MAX_BYTES);
        assert_int_equal(count_in(&k, (str){text, sizeof text}, start), 1);
    }
}

static void ordinary_words_and_the_values_of_a_dump_are_not_kept(void **state)
{
    (void)state;
    CLEANUP(known_free) known k;
    known_init(&k, past);
    note(STR("postgres"), "url_password");
    note(STR("/bin/bash"), DUMP_KIND);
    assert_int_equal(count_in(&k, STR("postgres /bin/bash"), 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(a_value_is_found_as_a_whole_word_once_it_is_noted),
        home_test(the_longest_value_is_found_wherever_it_stands),
        home_test(ordinary_words_and_the_values_of_a_dump_are_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
