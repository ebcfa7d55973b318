#include "unit.h"

#include "detect/viterbi.h"

#include <math.h>

enum { MAX_TOKENS = 5 };

typedef struct {
    float logits[MAX_TOKENS][SCRIM_LABELS];
    size_t n_tokens;
    viterbi_biases biases;
} problem;

static int letter(int label)
{
    return label == 0 ? 'O' : "BIES"[(label - 1) % 4];
}

static bool may_follow(int from, int to)
{
    if (strchr("OES", letter(from)) != NULL) {
        return strchr("OBS", letter(to)) != NULL;
    }
    return strchr("IE", letter(to)) != NULL && (from - 1) / 4 == (to - 1) / 4;
}

/* -INFINITY for a path that is not well formed. */
static double path_score(const problem *p, const uint8_t *path)
{
    double score = may_follow(0, path[0]) && may_follow(path[p->n_tokens - 1], 0) ? 0 : -INFINITY;
    for (size_t i = 0; i < p->n_tokens; i++) {
        score += p->logits[i][path[i]];
        if (i > 0) {
            score += may_follow(path[i - 1], path[i]) ? 0 : -INFINITY;
            score += letter(path[i]) == 'B' ? p->biases.begin : 0;
            score += letter(path[i - 1]) == 'E' ? p->biases.end : 0;
        }
    }
    return score;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as MAX_TOKENS */
static double best_by_search(const problem *p, uint8_t *path, size_t n_chosen)
{
    if (n_chosen >= min_size(p->n_tokens, MAX_TOKENS)) {
        return path_score(p, path);
    }
    double best = -INFINITY;
    for (int label = 0; label < SCRIM_LABELS; label++) {
        if (may_follow(n_chosen > 0 ? path[n_chosen - 1] : 0, label)) {
            path[n_chosen] = (uint8_t)label;
            best = fmax(best, best_by_search(p, path, n_chosen + 1));
        }
    }
    return best;
}

static void it_equals_a_search_of_every_path(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 400; round++) {
        problem p = {.n_tokens = round < 10 ? MAX_TOKENS : 1 + round % (MAX_TOKENS - 1)};
        p.biases = (viterbi_biases){3 * random_signed(&seed), 3 * random_signed(&seed), 0};
        for (size_t i = 0; i < p.n_tokens * SCRIM_LABELS; i++) {
            /* A high power, so that a few labels stand out and longer spans can win. */
            p.logits[i / SCRIM_LABELS][i % SCRIM_LABELS] = 8 * powf(random_signed(&seed), 9);
        }
        CLEANUP(buf_free) buf labels = {0};
        assert_ok(viterbi_decode(&labels, (const float *)p.logits, p.n_tokens, p.biases, &err));
        assert_int_equal(labels.len, p.n_tokens);
        uint8_t path[MAX_TOKENS] = {0};
        assert_true(fabs(path_score(&p, BUF_ITEMS(&labels, uint8_t)) - best_by_search(&p, path, 0)) < 1e-9);
    }
}

static void a_span_that_is_never_opened_is_mended(void **state)
{
    (void)state;
    const float logits[3][SCRIM_LABELS] = {{[0] = 1, [5] = 0.5F}, {[6] = 9}, {[6] = 9, [7] = 8}};
    CLEANUP(buf_free) buf labels = {0};
    assert_ok(viterbi_decode(&labels, (const float *)logits, 3, (viterbi_biases){0}, &err));
    assert_str_equal(buf_view(&labels), STR("\5\6\7"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_a_search_of_every_path),
        cmocka_unit_test(a_span_that_is_never_opened_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
