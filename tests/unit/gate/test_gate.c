#include "detect/marked.h"

#include "detect/findings.h"
#include "gate/gate.h"

/* The model's if `kind` is a category. */
static scrim_finding finding(const char *kind, float score, size_t start, size_t end)
{
    scrim_finding f = {.start = start, .end = end, .score = score};
    assert_true(kind_find(&f.kind, &f.category, str_from(kind)));
    f.source = f.kind == scrim_category_name(f.category) ? SCRIM_FROM_MODEL : SCRIM_FROM_RULE;
    return f;
}

static gate_decision decide(const policy *p, const char *kind, float score)
{
    scrim_finding f = finding(kind, score, 0, 1);
    return gate_decide(p, &(gate_facts){.findings = &f, .n_findings = 1});
}

static void scores_decide_by_default(void **state)
{
    (void)state;
    policy p = policy_defaults();
    assert_int_equal(decide(&p, "private_person", 0.40F).action, ACTION_PASS);
    assert_int_equal(decide(&p, "private_person", 0.41F).action, ACTION_ASK);
    assert_int_equal(decide(&p, "private_person", 0.65F).action, ACTION_MASK);
    assert_int_equal(decide(&p, "account_number", 0.99F).action, ACTION_MASK);
    assert_int_equal(decide(&p, "private_key", 1).action, ACTION_REJECT);
    assert_string_equal(decide(&p, "us_ssn", 1).reason, "it holds a government id");
    assert_string_equal(gate_decide(&p, &(gate_facts){.is_dump = true}).kind, "environment_dump");
}

static void the_strictest_finding_decides(void **state)
{
    (void)state;
    policy p = policy_defaults();
    scrim_finding all[] = {finding("email", 1, 0, 1), finding("private_date", 0.5F, 1, 2), finding("us_ssn", 1, 2, 3),
                           finding("iban", 1, 3, 4)};
    assert_string_equal(gate_decide(&p, &(gate_facts){.findings = all, .n_findings = 2}).kind, "private_date");
    assert_string_equal(gate_decide(&p, &(gate_facts){.findings = all, .n_findings = 4}).kind, "us_ssn");
}

static void a_kind_beats_its_category(void **state)
{
    (void)state;
    CLEANUP(policy_free) policy p = policy_defaults();
    assert_ok(policy_set_action(&p, "iban", ACTION_REJECT, &err));
    assert_ok(policy_set_action(&p, "account_number", ACTION_PASS, &err));
    assert_ok(policy_set_action(&p, "private_key", ACTION_MASK, &err));
    assert_int_equal(decide(&p, "iban", 1).action, ACTION_REJECT);
    assert_int_equal(decide(&p, "payment_card", 1).action, ACTION_PASS);
    assert_int_equal(decide(&p, "us_ssn", 1).action, ACTION_REJECT);
    assert_int_equal(decide(&p, "private_key", 1).action, ACTION_MASK);
}

static void local_without_a_local_model_rejects(void **state)
{
    (void)state;
    CLEANUP(policy_free) policy p = policy_defaults();
    assert_ok(policy_set_action(&p, "secret", ACTION_LOCAL, &err));
    assert_int_equal(decide(&p, "jwt", 1).action, ACTION_REJECT);
    assert_non_null(strstr(decide(&p, "jwt", 1).reason, "no local model is configured"));
    assert_int_equal(decide(&p, "secret", 0.3F).action, ACTION_PASS);
    p.has_local_model = true;
    assert_int_equal(decide(&p, "jwt", 1).action, ACTION_LOCAL);
}

/* Each of the first `n_findings` bytes is a finding. */
static gate_action observed_action(const policy *p, const char *bytes, size_t n_findings, float sensitivity)
{
    CLEANUP(buf_free) buf findings = {0};
    for (size_t i = 0; i < n_findings; i++) {
        scrim_finding f = finding("email", 1, i, i + 1);
        assert_ok(BUF_PUSH(&findings, f, &err));
    }
    scrim_text *text;
    gate_facts facts;
    assert_ok(scrim_text_from_memory(&text, bytes, strlen(bytes), &err));
    assert_ok(gate_observe(&facts, p, text, &findings, sensitivity, &err));
    scrim_text_close(text);
    return gate_decide(p, &facts).action;
}

static void sensitive_text_from_this_machine_stays_local(void **state)
{
    (void)state;
    policy p = policy_defaults();
    assert_int_equal(observed_action(&p, "in /var/log/a", 0, 0.9F), ACTION_PASS);
    p.has_local_model = true;
    const char *signs[] = {"in /var/log/a",
                           "\"a\\n~/notes\"",
                           "D:\\\\work\\\\a",
                           "10:22:01,123 [main] ERROR failed",
                           "Traceback (most recent call last):",
                           "  at a.B.c(B.java:12)",
                           "at run (lib/a.js:3:9)"};
    for (size_t i = 0; i < COUNT(signs); i++) {
        assert_int_equal(observed_action(&p, signs[i], 0, 0.5F), ACTION_LOCAL);
        assert_int_equal(observed_action(&p, signs[i], 0, 0.49F), ACTION_PASS);
    }
    assert_int_equal(observed_action(&p, "at 10:22:01 see https://a.example/home/b", 0, 0.9F), ACTION_PASS);
    assert_int_equal(observed_action(&p, "0123456789 /tmp/a", 10, 0), ACTION_LOCAL);
    assert_int_equal(observed_action(&p, "0123456780 /tmp/a", 10, 0), ACTION_MASK);
}

static void assert_sifted(void (*sift)(const policy *, buf *), const char *expected)
{
    CLEANUP(policy_free) policy p = policy_defaults();
    assert_ok(policy_set_action(&p, "email", ACTION_PASS, &err));
    assert_ok(policy_set_action(&p, "environment_dump", ACTION_PASS, &err));
    scrim_finding all[] = {finding("private_email", 0.9F, 0, 3),
                           finding("email", 1, 0, 3),
                           finding("email", 1, 4, 7),
                           finding("secret", 0.9F, 6, 9),
                           finding("environment_dump", 1, 10, 13),
                           finding("secret", 0.9F, 10, 12)};
    CLEANUP(buf_free) buf findings = {0};
    assert_ok(BUF_PUSH(&findings, all, &err));
    sift(&p, &findings);
    findings_merge(&findings);
    assert_marked(STR("a@b c@dxy xyz"), &findings, expected);
}

static void a_passed_kind_swallows_nothing_that_reaches_beyond_it(void **state)
{
    (void)state;
    assert_sifted(gate_drop_passed, "a@b c@{dxy} {xy}z");
    assert_sifted(gate_untangle, "{a@b} c@{dxy} {xy}z");
}

static void policies_that_differ_are_described_differently(void **state)
{
    (void)state;
    CLEANUP(policy_free) policy p = policy_defaults();
    CLEANUP(buf_free) buf before = {0};
    for (int change = 0; change < 8; change++) {
        p.ask_above += change == 1 ? 1e-6F : 0;
        p.mask_from += change == 2 ? 1e-6F : 0;
        p.local_sensitivity += change == 3 ? 1e-6F : 0;
        p.local_findings += change == 4;
        p.has_local_model = change >= 5;
        assert_ok(change >= 6 ? policy_set_action(&p, "iban", (gate_action)(change - 6), &err) : SCRIM_OK);
        buf now = {0};
        assert_ok(policy_describe(&now, &p, &err));
        assert_false(str_equal(buf_view(&now), buf_view(&before)));
        buf_free(&before);
        before = now;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_decide_by_default),
        cmocka_unit_test(the_strictest_finding_decides),
        cmocka_unit_test(a_kind_beats_its_category),
        cmocka_unit_test(local_without_a_local_model_rejects),
        cmocka_unit_test(sensitive_text_from_this_machine_stays_local),
        cmocka_unit_test(a_passed_kind_swallows_nothing_that_reaches_beyond_it),
        cmocka_unit_test(policies_that_differ_are_described_differently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
