#include "marked.h"

#include "detect/spans.h"

#include <math.h>

enum { MAX_TOKENS = 8 };

/* `cut` has a bar between tokens, and `roles` a letter for each. A token in a span is there with `probability`.
 * Gives the first finding, if there is one. */
static scrim_finding assert_spans(const char *cut, const char *roles, scrim_category category, float probability,
                                  const char *expected)
{
    CLEANUP(buf_free) buf text = {0};
    token tokens[MAX_TOKENS];
    float logits[MAX_TOKENS][SCRIM_LABELS];
    for (size_t i = 0; roles[i] != '\0'; i++) {
        str bytes = {cut, strcspn(cut, "|")};
        tokens[i] = (token){.start = (uint32_t)text.len, .end = (uint32_t)(text.len + bytes.len)};
        assert_ok(buf_append(&text, bytes, &err));
        cut += bytes.len + 1;
        for (size_t label = 0; label < SCRIM_LABELS; label++) {
            logits[i][label] = label == 0 ? logf(1 - probability) : -50;
        }
        if (roles[i] != 'O') {
            logits[i][1 + 4 * category + strcspn("BIES", (char[]){roles[i], 0})] = logf(probability);
        }
    }
    CLEANUP(buf_free) buf findings = {0};
    tagged_text in = {buf_view(&text), tokens, (const float *)logits, strlen(roles), 0};
    /* The biases bring out spans that O would otherwise beat. */
    assert_ok(spans_find(&findings, in, (viterbi_biases){.begin = 5}, &err));
    assert_marked(in.text, &findings, expected);
    return findings.len > 0 ? *BUF_ITEMS(&findings, scrim_finding) : (scrim_finding){0};
}

static void assert_sure_spans(const char *cut, const char *roles, const char *expected)
{
    assert_spans(cut, roles, SCRIM_PERSON, 0.9F, expected);
}

static void a_span_has_its_category_and_the_mean_probability(void **state)
{
    (void)state;
    scrim_finding f = assert_spans("at| 14| Alder| Row", "OBIE", SCRIM_ADDRESS, 0.7F, "at {14 Alder Row}");
    assert_int_equal(f.category, SCRIM_ADDRESS);
    assert_string_equal(f.kind, "private_address");
    assert_int_equal(f.source, SCRIM_FROM_MODEL);
    assert_true(fabsf(f.score - 0.7F) < 1e-6F);
}

static void doubt_about_the_category_does_not_lower_the_score(void **state)
{
    (void)state;
    const float logits[SCRIM_LABELS] = {[4] = 20, [36] = 20};
    CLEANUP(buf_free) buf found = {0};
    tagged_text in = {STR("ovarnek"), &(token){.end = 7}, logits, 1, 0};
    assert_ok(spans_find(&found, in, (viterbi_biases){0}, &err));
    assert_true(BUF_ITEMS(&found, scrim_finding)->score > 0.999F);
}

static void only_scores_above_the_least_are_findings(void **state)
{
    (void)state;
    assert_spans("a| Odile| Varnek", "OBE", SCRIM_PERSON, 0.41F, "a {Odile Varnek}");
    assert_spans("a| Odile| Varnek", "OBE", SCRIM_PERSON, 0.39F, "a Odile Varnek");
}

static void a_lower_floor_brings_out_a_span_that_o_outweighs(void **state)
{
    (void)state;
    float logits[SCRIM_LABELS] = {[0] = 20 + logf(0.8F), [4] = 20 + logf(0.2F)};
    const struct {
        float least_score;
        const char *expected;
    } cases[] = {{0, "Odile"}, {0.25F, "Odile"}, {0.1F, "{Odile}"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        CLEANUP(buf_free) buf found = {0};
        tagged_text in = {STR("Odile"), &(token){.end = 5}, logits, 1, cases[i].least_score};
        assert_ok(spans_find(&found, in, (viterbi_biases){0}, &err));
        assert_marked(in.text, &found, cases[i].expected);
    }
}

static void neighbours_stay_apart(void **state)
{
    (void)state;
    assert_sure_spans("Odile| Tomas| Quillfeld| Renee", "SBES", "{Odile} {Tomas Quillfeld} {Renee}");
}

static void blanks_at_the_ends_are_left_out(void **state)
{
    (void)state;
    assert_sure_spans("\uFEFFOdile|\r\n|x", "BEO", "\uFEFF{Odile}\r\nx");
    assert_sure_spans("a|\t\u00A0Odile|\u3000", "OBE", "a\t\u00A0{Odile}\u3000");
    assert_sure_spans("a| \n |b", "OSO", "a \n b");
}

static void a_span_grows_to_whole_words_and_their_accents(void **state)
{
    (void)state;
    assert_sure_spans("to Qui|llf|eld's", "OSO", "to {Quillfeld}'s");
    assert_sure_spans("Rene|\u0301 left", "SO", "{Rene\u0301} left");
    assert_sure_spans("Ива|новой_x", "SO", "{Ивановой}_x");
}

static void it_does_not_grow_where_words_have_no_spaces_or_over_an_escape(void **state)
{
    (void)state;
    assert_sure_spans("担当は|森川|です", "OSO", "担当は{森川}です");
    assert_sure_spans("김민준|에게", "SO", "{김민준}에게");
    assert_sure_spans("Hi,\\n|Odile", "OS", "Hi,\\n{Odile}");
}

static void the_word_for_a_number_is_not_one(void **state)
{
    (void)state;
    assert_spans("my| S|SN", "OBE", SCRIM_ACCOUNT, 0.43F, "my SSN");
    assert_spans("my| S|41", "OBE", SCRIM_ACCOUNT, 0.43F, "my {S41}");
    assert_spans("my| S|SN", "OBE", SCRIM_ACCOUNT, 0.9F, "my {SSN}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_span_has_its_category_and_the_mean_probability),
        cmocka_unit_test(doubt_about_the_category_does_not_lower_the_score),
        cmocka_unit_test(only_scores_above_the_least_are_findings),
        cmocka_unit_test(a_lower_floor_brings_out_a_span_that_o_outweighs),
        cmocka_unit_test(neighbours_stay_apart),
        cmocka_unit_test(blanks_at_the_ends_are_left_out),
        cmocka_unit_test(a_span_grows_to_whole_words_and_their_accents),
        cmocka_unit_test(it_does_not_grow_where_words_have_no_spaces_or_over_an_escape),
        cmocka_unit_test(the_word_for_a_number_is_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
