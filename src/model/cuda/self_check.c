#include "model/cuda/self_check.h"

#include "base/arena.h"

enum { N_TOKENS = 29, FIRST_TOKENS = 21, N_SEQUENCES = 2, MAX_COPIES = 128 };

/* Kernels are chosen by the size of a batch. Copies of one input reach the large ones at no cost to the CPU. */
static const size_t copies[] = {1, 16, MAX_COPIES};

/* Of the logits' length. Rounding to 16 bits moves them by about a tenth of this, and a wrong kernel by far more. */
static const double TOLERANCE = 0.03;

typedef struct {
    token tokens[MAX_COPIES * N_TOKENS];
    size_t starts[MAX_COPIES * N_SEQUENCES + 1];
    float expected[N_TOKENS][SCRIM_LABELS];
    float expected_sensitivity[N_SEQUENCES];
    float logits[MAX_COPIES * N_TOKENS][SCRIM_LABELS];
    float sensitivity[MAX_COPIES * N_SEQUENCES];
} trial;

static void make_input(trial *t, size_t vocabulary)
{
    for (size_t i = 0; i < COUNT(t->tokens); i++) {
        t->tokens[i].id = (uint32_t)((300 + i % N_TOKENS * 131) % vocabulary); /* common words, in a real vocabulary */
    }
    for (size_t i = 0; i < COUNT(t->starts); i++) {
        t->starts[i] = i / N_SEQUENCES * N_TOKENS + i % N_SEQUENCES * FIRST_TOKENS;
    }
}

typedef struct {
    double expected;
    double error;
} squares;

static void compare(squares *sums, const float *expected, const float *found, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double error = (double)found[i] - expected[i];
        sums->expected += (double)expected[i] * expected[i];
        sums->error += error * error;
    }
}

static bool copy_agrees(const trial *t, size_t copy)
{
    squares sums = {0};
    for (size_t i = 0; i < N_TOKENS; i++) {
        compare(&sums, t->expected[i], t->logits[copy * N_TOKENS + i], SCRIM_LABELS);
    }
    compare(&sums, t->expected_sensitivity, t->sensitivity + copy * N_SEQUENCES, N_SEQUENCES);
    return sums.error <= TOLERANCE * TOLERANCE * sums.expected;
}

static scrim_status check_copies(encoder *gpu, trial *t, size_t n_copies, scrim_error *err)
{
    TRY(gpu->run(gpu, t->logits, t->sensitivity, &(batch){t->tokens, t->starts, n_copies * N_SEQUENCES}, err));
    for (size_t copy = 0; copy < n_copies; copy++) {
        if (!copy_agrees(t, copy)) {
            return error_set(err, SCRIM_ERR_DEVICE, "the GPU and the CPU disagree on a test input; use --device cpu");
        }
    }
    return SCRIM_OK;
}

scrim_status gpu_self_check(encoder *gpu, encoder *reference, size_t vocabulary, scrim_error *err)
{
    CLEANUP(arena_free) arena memory = {0};
    trial *t = arena_array(&memory, 1, sizeof *t);
    if (t == NULL) {
        return error_no_memory(err);
    }
    make_input(t, vocabulary);
    TRY(reference->run(reference, t->expected, t->expected_sensitivity, &(batch){t->tokens, t->starts, N_SEQUENCES},
                       err));
    for (size_t i = 0; i < COUNT(copies); i++) {
        TRY(check_copies(gpu, t, copies[i], err));
    }
    return SCRIM_OK;
}
