#include "unit.h"

#include "detect/windows.h"

#include <math.h>

/* The stand-in encoder tells, for each token, its id and how many tokens its window had on each side. */
enum { ID, BEFORE, AFTER };

typedef struct {
    encoder base;
    size_t n_runs;
    size_t failing_run;
    float spare_logit;
    float added_sensitivity;
} recorder;

static scrim_status record(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                           scrim_error *error)
{
    recorder *r = (recorder *)self;
    if (++r->n_runs == r->failing_run) {
        return error_set(error, SCRIM_ERR_DEVICE, "the launch failed");
    }
    memset(logits, 0, batch_tokens(in) * sizeof *logits);
    for (size_t s = 0; s < in->n_sequences; s++) {
        assert_true(in->starts[s] < in->starts[s + 1]);
        sensitivity[s] = r->added_sensitivity - (float)in->tokens[in->starts[s]].id;
        for (size_t i = in->starts[s]; i < in->starts[s + 1]; i++) {
            logits[i][ID] = (float)in->tokens[i].id;
            logits[i][BEFORE] = (float)(i - in->starts[s]);
            logits[i][AFTER] = (float)(in->starts[s + 1] - 1 - i);
            logits[i][SCRIM_LABELS - 1] = r->spare_logit;
        }
    }
    return SCRIM_OK;
}

enum { N_TEXTS = 4, MAX_TOKENS = 4 * 200 };

static float logits[MAX_TOKENS][SCRIM_LABELS];
static float sensitivity[N_TEXTS];

static scrim_status read_texts(recorder *r, size_t window, size_t overlap, const size_t *starts, progress p)
{
    static token tokens[MAX_TOKENS];
    for (size_t i = 0; i < MAX_TOKENS; i++) {
        tokens[i].id = (uint32_t)i;
        logits[i][ID] = -1;
    }
    r->base.run = record;
    model m = {.encoder = &r->base, .window_tokens = window, .overlap_tokens = overlap};
    return windows_read(&m, (float *)logits, sensitivity, &(batch){tokens, starts, N_TEXTS}, p, &err);
}

static void every_token_is_read_with_its_context_and_no_other_texts(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (size_t round = 0; round < 500; round++) {
        size_t window = 2 + random_below(&seed, 40);
        size_t overlap = random_below(&seed, (uint32_t)window);
        size_t starts[N_TEXTS + 1] = {0};
        for (size_t t = 0; t < N_TEXTS; t++) {
            starts[t + 1] = starts[t] + (random_below(&seed, 4) == 0 ? 0 : random_below(&seed, 200));
        }
        recorder r = {.base.best_batch_tokens = 1 + random_below(&seed, 100)};
        assert_ok(read_texts(&r, window, overlap, starts, (progress){0}));
        for (size_t t = 0; t < N_TEXTS; t++) {
            assert_true(sensitivity[t] == (starts[t] < starts[t + 1] ? -(float)starts[t] : -INFINITY));
            for (size_t i = starts[t]; i < starts[t + 1]; i++) {
                size_t before = i - starts[t];
                size_t after = starts[t + 1] - 1 - i;
                assert_int_equal(logits[i][ID], i);
                assert_in_range(logits[i][BEFORE], min_size(before, overlap / 2), before);
                assert_in_range(logits[i][AFTER], min_size(after, overlap / 2), after);
                assert_in_range(logits[i][BEFORE] + logits[i][AFTER], 0, window - 1);
            }
        }
    }
}

static const size_t four_texts[] = {0, 10, 20, 30, 100};

static void short_texts_share_a_batch(void **state)
{
    (void)state;
    recorder r = {.base.best_batch_tokens = 512};
    assert_ok(read_texts(&r, 128, 32, four_texts, (progress){0}));
    assert_int_equal(r.n_runs, 1);
}

static void an_encoder_that_fails_part_way_fails_the_reading(void **state)
{
    (void)state;
    recorder r = {.base.best_batch_tokens = 16, .failing_run = 3};
    assert_fails(read_texts(&r, 16, 4, four_texts, (progress){0}), SCRIM_ERR_DEVICE, "launch");
}

static void a_logit_that_is_not_a_number_fails_the_reading(void **state)
{
    (void)state;
    recorder r = {.spare_logit = NAN};
    assert_fails(read_texts(&r, 16, 4, four_texts, (progress){0}), SCRIM_ERR_MODEL, "not numbers");
    r = (recorder){.added_sensitivity = NAN};
    assert_fails(read_texts(&r, 16, 4, four_texts, (progress){0}), SCRIM_ERR_MODEL, "not numbers");
}

static void note_progress(void *context, double share)
{
    assert_true(share > *(double *)context);
    *(double *)context = share;
}

static void progress_rises_through_its_stretch(void **state)
{
    (void)state;
    recorder r = {0};
    double share = 0.25;
    assert_ok(read_texts(&r, 16, 4, four_texts, (progress){note_progress, &share, 0.25, 0.5}));
    assert_true(share == 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_token_is_read_with_its_context_and_no_other_texts),
        cmocka_unit_test(short_texts_share_a_batch),
        cmocka_unit_test(an_encoder_that_fails_part_way_fails_the_reading),
        cmocka_unit_test(a_logit_that_is_not_a_number_fails_the_reading),
        cmocka_unit_test(progress_rises_through_its_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
