#include "unit.h"

#include "net/url.h"

static void this_machine_is_known_by_its_spelling_alone(void **state)
{
    (void)state;
    static const struct {
        const char *url;
        bool is_this_machine;
    } cases[] = {
        {"http://127.0.0.1:8080", true},
        {"https://127.9.9.9/root", true},
        {"http://LocalHost", true},
        {"http://[::1]:8080", true},
        {"http://[::ffff:127.0.0.1]", true},
        {"http://0.0.0.0:8080", true},
        {"http://192.0.2.7", false},
        {"http://[2001:db8::7]", false},
        {"http://[::ffff:192.0.2.7]", false},
        {"http://localhost.site.example", false},
        {"http://127.0.0.1.site.example", false},
        {"http://site.example/127.0.0.1", false},
        {"http://vllm:8003", false},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        url_target target;
        if (!url_find_target(&target, cases[i].url) || target.is_this_machine != cases[i].is_this_machine) {
            fail_msg("%s", cases[i].url);
        }
    }
}

static void root_keeps_its_path_but_no_last_slash(void **state)
{
    (void)state;
    str root;
    assert_ok(url_check_root(&root, "HTTPS://site.example/v1/models//", "--flag", &err));
    assert_str_equal(root, STR("HTTPS://site.example/v1/models"));
    assert_ok(url_check_root(&root, "http://v1/", "--flag", &err));
    assert_str_equal(root, STR("http://v1"));
    assert_fails(url_check_root(&root, "http://a/V1/", "--flag", &err), SCRIM_ERR_ARGUMENT, "leave out the /V1,");
    assert_fails(url_check_root(&root, "http://", "--flag", &err), SCRIM_ERR_ARGUMENT, "--flag is not a URL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(this_machine_is_known_by_its_spelling_alone),
        cmocka_unit_test(root_keeps_its_path_but_no_last_slash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
