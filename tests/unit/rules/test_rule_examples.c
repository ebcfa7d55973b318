#include "rules/examples.h"
#include "rules/fold.h"
#include "rules/marked.h"
#include "rules/matcher.h"
#include "unit.h"

static const rule_examples *const tables[] = {personal_examples, id_examples, key_examples, assigned_examples};

typedef struct {
    const rule_examples *of;
    const char *text;
} example;

static buf all_examples(void)
{
    buf all = {0};
    for (size_t i = 0; i < COUNT(tables); i++) {
        for (const rule_examples *row = tables[i]; row->kind != NULL; row++) {
            for (const char *const *text = row->texts; *text != NULL; text++) {
                example each = {row, *text};
                assert_ok(BUF_PUSH(&all, each, &err));
            }
        }
    }
    return all;
}

static bool is_of(const rule_examples *examples, const rule *row)
{
    return strcmp(examples->kind, row->kind) == 0 &&
           strcmp(examples->form != NULL ? examples->form : "", row->form != NULL ? row->form : "") == 0;
}

static bool matches_alone(const rule *row, const char *marked)
{
    CLEANUP(matcher_free) matcher alone = {0};
    CLEANUP(buf_free) buf text = {0};
    CLEANUP(buf_free) buf matches = {0};
    CLEANUP(fold_free) folded view = {0};
    marked_expand(&text, marked, false);
    assert_ok(fold_text(&view, buf_view(&text), &err));
    assert_ok(matcher_add(&alone, row, &err));
    assert_ok(matcher_run(&alone, &matches, view.text, &err));
    return matches.len > 0;
}

static void every_rule_has_examples_of_both_sorts(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf all = all_examples();
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        bool finds = false;
        bool leaves = false;
        for (size_t j = 0; j < BUF_COUNT(&all, example); j++) {
            example each = BUF_ITEMS(&all, example)[j];
            if (is_of(each.of, rule_at(i))) {
                bool marked = strstr(each.text, "«") != NULL;
                finds = finds || (marked && matches_alone(rule_at(i), each.text));
                leaves = leaves || !marked;
            }
        }
        if (!finds || !leaves) {
            fail_msg("rule %zu, %s, lacks an example that it %s", i, rule_at(i)->kind, finds ? "leaves" : "finds");
        }
    }
}

/* Checks each example with `start` before it and `line_end` for each of its line feeds, and after it if `closed`. */
static void assert_examples(rules *r, const char *start, const char *line_end, bool closed)
{
    CLEANUP(buf_free) buf all = all_examples();
    size_t n_wrong = 0;
    for (size_t i = 0; i < BUF_COUNT(&all, example); i++) {
        example each = BUF_ITEMS(&all, example)[i];
        CLEANUP(buf_free) buf text = {0};
        assert_ok(buf_append(&text, str_from(start), &err));
        for (const char *c = each.text; *c != '\0'; c++) {
            assert_ok(buf_append(&text, *c == '\n' ? str_from(line_end) : (str){c, 1}, &err));
        }
        assert_ok(buf_printf(&text, &err, "%s", closed ? line_end : ""));
        n_wrong += !marked_agrees(r, text.ptr, each.of->kind);
    }
    assert_int_equal(n_wrong, 0);
}

static void examples_give_exactly_their_ranges(void **state)
{
    assert_examples(*state, "", "\n", false);
}

static void crlf_changes_nothing(void **state)
{
    assert_examples(*state, "first line\r\n", "\r\n", true);
}

static void a_byte_order_mark_changes_nothing(void **state)
{
    assert_examples(*state, "\uFEFF", "\n", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_has_examples_of_both_sorts),
        cmocka_unit_test(examples_give_exactly_their_ranges),
        cmocka_unit_test(crlf_changes_nothing),
        cmocka_unit_test(a_byte_order_mark_changes_nothing),
    };
    return cmocka_run_group_tests(tests, rules_set_up, rules_tear_down);
}
