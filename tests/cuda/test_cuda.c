/* The GPU's encoder against the CPU's. It uses no test library, since a host with a GPU may have none.
 * Arguments name the tests to run; without any, all run. */
#include "fixture.h"
#include "model/cuda/cuda.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static const double MIN_COSINE = 0.9999;
static const double MAX_LOGIT_ERROR = 0.1; /* a cosine would not see a wrong scale; logits spread by about 3 */
static const double MAX_SENSITIVITY_ERROR = 0.042;

static const qwen3_shape small_shape = {.n_layers = 2,
                                        .vocabulary = 999,
                                        .hidden = 1024,
                                        .ffn = 3072,
                                        .n_heads = 16,
                                        .n_kv_heads = 8,
                                        .head_dim = 128,
                                        .rope_theta = 1e6,
                                        .norm_eps = 1e-6F};

static size_t n_failures;

#define EXPECT(condition) expect((condition), #condition, __LINE__)

static void expect(bool holds, const char *condition, int line)
{
    if (!holds) {
        printf("  FAILED at line %d: %s\n", line, condition);
        n_failures++;
    }
}

/* A model on the CPU, and on the GPU by its fastest kernels and by the portable ones. */
typedef struct {
    fixture f;
    encoder *gpu[2];
} rig;

static void rig_connect(rig *r)
{
    scrim_error err;
    require_ok(cuda_open(&r->gpu[0], &r->f.weights, r->f.cpu, &err), &err);
    require_ok(cuda_open_portable(&r->gpu[1], &r->f.weights, r->f.cpu, &err), &err);
}

static void rig_open(rig *r, qwen3_shape shape, tensor_type type, bool head_norms)
{
    fixture_open(&r->f, shape, type, head_norms);
    rig_connect(r);
}

static void rig_close(rig *r)
{
    r->gpu[0]->close(r->gpu[0]);
    r->gpu[1]->close(r->gpu[1]);
    fixture_close(&r->f);
}

static outputs run(fixture *f, encoder *e, const batch *in)
{
    scrim_error err;
    outputs out = fixture_outputs(f, in);
    require_ok(e->run(e, out.logits, out.sensitivity, in, &err), &err);
    return out;
}

static double cosine(const float *a, const float *b, size_t n)
{
    double ab = 0, aa = 0, bb = 0;
    for (size_t i = 0; i < n; i++) {
        ab += (double)a[i] * b[i];
        aa += (double)a[i] * a[i];
        bb += (double)b[i] * b[i];
    }
    return isnan(ab) ? -1 : ab / sqrt(aa * bb);
}

static double largest_error(const float *a, const float *b, size_t n)
{
    double largest = 0;
    for (size_t i = 0; i < n; i++) {
        double error = fabs((double)a[i] - b[i]);
        largest = isnan(error) ? INFINITY : fmax(largest, error);
    }
    return largest;
}

/* Each token must agree by itself, so that one wrong row cannot hide among thousands. */
static void expect_close(const char *kernels, const batch *in, outputs found, outputs expected)
{
    size_t n_tokens = batch_tokens(in);
    double worst_cosine = 1;
    for (size_t i = 0; i < n_tokens; i++) {
        worst_cosine = fmin(worst_cosine, cosine(found.logits[i], expected.logits[i], SCRIM_LABELS));
    }
    double logit_error = largest_error(*found.logits, *expected.logits, n_tokens * SCRIM_LABELS);
    double sensitivity_error = largest_error(found.sensitivity, expected.sensitivity, in->n_sequences);
    printf("  %-11s %5zu tokens in %4zu: cosine %.7f, worst token %.7f, errors %.4f and %.4f\n", kernels, n_tokens,
           in->n_sequences, cosine(*found.logits, *expected.logits, n_tokens * SCRIM_LABELS), worst_cosine, logit_error,
           sensitivity_error);
    EXPECT(worst_cosine >= MIN_COSINE);
    EXPECT(logit_error <= MAX_LOGIT_ERROR);
    EXPECT(sensitivity_error <= MAX_SENSITIVITY_ERROR);
}

/* A second run must give the same bits: a difference would be a race. */
static void expect_agreement(rig *r, const size_t *lengths, size_t n_sequences)
{
    batch in = fixture_batch(&r->f, lengths, n_sequences);
    outputs expected = run(&r->f, r->f.cpu, &in);
    for (size_t i = 0; i < COUNT(r->gpu); i++) {
        outputs found = run(&r->f, r->gpu[i], &in);
        outputs again = run(&r->f, r->gpu[i], &in);
        expect_close(r->gpu[i]->kernels, &in, found, expected);
        EXPECT(largest_error(*found.logits, *again.logits, batch_tokens(&in) * SCRIM_LABELS) == 0);
    }
}

#define EXPECT_AGREEMENT(r, ...) expect_agreement((r), (size_t[]){__VA_ARGS__}, COUNT(((size_t[]){__VA_ARGS__})))

static void full_model_agrees(void)
{
    rig r;
    rig_open(&r, tracer_shape, TENSOR_BF16, true);
    EXPECT_AGREEMENT(&r, 1);
    EXPECT_AGREEMENT(&r, 33);
    EXPECT_AGREEMENT(&r, 512);
    EXPECT_AGREEMENT(&r, 4096);
    EXPECT_AGREEMENT(&r, 5, 1, 20, 2);
    EXPECT_AGREEMENT(&r, 700, 1, 129, 33, 1024, 64, 255, 7);
    rig_close(&r);
}

/* These reach every set of steps and every tiling, and replay graphs on sequences other than those they first saw. */
static void every_size_agrees(void)
{
    static const size_t lengths[] = {2, 31, 32, 64, 65, 127, 128, 129, 257, 385, 640, 1024, 1025, 1700};
    rig r;
    rig_open(&r, small_shape, TENSOR_BF16, true);
    for (size_t i = 0; i < COUNT(lengths); i++) {
        EXPECT_AGREEMENT(&r, lengths[i]);
    }
    EXPECT_AGREEMENT(&r, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 40, 3);
    EXPECT_AGREEMENT(&r, 300, 1, 128, 200, 11);
    rig_close(&r);
}

static void other_models_agree(void)
{
    static const struct {
        size_t hidden, ffn, n_heads, n_kv_heads, head_dim;
        tensor_type type;
        bool head_norms;
    } models[] = {
        {576, 1536, 9, 3, 64, TENSOR_F16, false}, /* SmolLM2's */
        {384, 320, 3, 1, 128, TENSOR_F32, false},
        {64, 64, 2, 2, 64, TENSOR_BF16, true},
        {2560, 448, 4, 4, 128, TENSOR_BF16, true}, /* too wide for the short steps */
    };
    for (size_t i = 0; i < COUNT(models); i++) {
        qwen3_shape shape = {.n_layers = 2,
                             .vocabulary = 999,
                             .hidden = models[i].hidden,
                             .ffn = models[i].ffn,
                             .n_heads = models[i].n_heads,
                             .n_kv_heads = models[i].n_kv_heads,
                             .head_dim = models[i].head_dim,
                             .rope_theta = 1e5,
                             .norm_eps = 1e-5F};
        rig r;
        rig_open(&r, shape, models[i].type, models[i].head_norms);
        EXPECT_AGREEMENT(&r, 37, 9);
        EXPECT_AGREEMENT(&r, 300, 1, 70);
        rig_close(&r);
    }
}

/* Only the fastest kernels, and only once. */
static void expect_agreement_in_bulk(rig *r, size_t n_sequences)
{
    size_t lengths[60];
    for (size_t i = 0; i < COUNT(lengths); i++) {
        lengths[i] = 150;
    }
    batch in = fixture_batch(&r->f, lengths, min_size(n_sequences, COUNT(lengths)));
    expect_close(r->gpu[0]->kernels, &in, run(&r->f, r->gpu[0], &in), run(&r->f, r->f.cpu, &in));
}

static void rig_open_tiny(rig *r, size_t hidden, size_t ffn, size_t head_dim)
{
    qwen3_shape shape = small_shape;
    shape.n_layers = 1;
    shape.hidden = hidden;
    shape.ffn = ffn;
    shape.n_heads = 2;
    shape.n_kv_heads = 1;
    shape.head_dim = head_dim;
    rig_open(r, shape, TENSOR_BF16, true);
}

/* Small enough for compute-sanitizer. With the check at load, it reaches every kernel on 132 multiprocessors. */
static void every_kernel_agrees(void)
{
    rig r;
    rig_open_tiny(&r, 256, 384, 128);
    EXPECT_AGREEMENT(&r, 37, 9);
    EXPECT_AGREEMENT(&r, 150, 1);
    expect_agreement_in_bulk(&r, 17);
    expect_agreement_in_bulk(&r, 40);
    expect_agreement_in_bulk(&r, 60);
    rig_close(&r);

    rig_open_tiny(&r, 64, 64, 64);
    EXPECT_AGREEMENT(&r, 37, 9);
    EXPECT_AGREEMENT(&r, 150, 1);
    rig_close(&r);
}

static void large_batch_takes_several_passes(void)
{
    qwen3_shape shape = small_shape;
    shape.hidden = shape.ffn = 256;
    shape.n_heads = 2;
    shape.n_kv_heads = 1;
    rig r;
    rig_open(&r, shape, TENSOR_BF16, true);
    static size_t lengths[2500];
    size_t n_tokens = 0;
    for (size_t i = 0; i < COUNT(lengths); i++) {
        lengths[i] = i % 100 == 0 ? 1000 + i / 10 : 1 + i % 5;
        n_tokens += lengths[i];
    }
    EXPECT(n_tokens > 2 * r.gpu[0]->best_batch_tokens);
    expect_agreement(&r, lengths, COUNT(lengths));
    rig_close(&r);
}

static void expect_refusal(const fixture *f, encoder *reference, scrim_status status, const char *words)
{
    scrim_error err = {0};
    encoder *gpu = NULL;
    EXPECT(cuda_open(&gpu, &f->weights, reference, &err) == status);
    EXPECT(gpu == NULL);
    EXPECT(strstr(err.message, words) != NULL);
}

/* The same batch without that token then runs as if nothing had happened. */
static void expect_overflow(rig *r, size_t n_tokens, uint32_t id)
{
    batch in = fixture_batch(&r->f, &n_tokens, 1);
    token *tokens = (token *)in.tokens;
    for (size_t i = 0; i < n_tokens; i++) {
        tokens[i].id %= id;
    }
    outputs expected = run(&r->f, r->f.cpu, &in);
    for (size_t i = 0; i < COUNT(r->gpu); i++) {
        scrim_error err = {0};
        outputs out = fixture_outputs(&r->f, &in);
        token replaced = tokens[n_tokens - 1];
        tokens[n_tokens - 1].id = id;
        EXPECT(r->gpu[i]->run(r->gpu[i], out.logits, out.sensitivity, &in, &err) == SCRIM_ERR_DEVICE);
        EXPECT(strstr(err.message, "overflow") != NULL);
        tokens[n_tokens - 1] = replaced;
        expect_close(r->gpu[i]->kernels, &in, run(&r->f, r->gpu[i], &in), expected);
    }
}

static void overflow_is_an_error(void)
{
    uint32_t last_id = (uint32_t)small_shape.vocabulary - 1;
    rig r;
    fixture_open(&r.f, small_shape, TENSOR_BF16, true);
    fixture_plant_overflow(&r.f, last_id);
    rig_connect(&r);
    expect_overflow(&r, 20, last_id);
    expect_overflow(&r, 300, last_id);
    rig_close(&r);
}

static void mismatch_is_refused(void)
{
    qwen3_shape other_theta = small_shape;
    other_theta.rope_theta = 1e4;
    fixture f, other;
    fixture_open(&f, small_shape, TENSOR_BF16, true);
    fixture_open(&other, other_theta, TENSOR_BF16, true);
    expect_refusal(&f, other.cpu, SCRIM_ERR_DEVICE, "disagree");
    fixture_close(&other);
    fixture_close(&f);
}

static void unsupported_shape_is_refused(void)
{
    fixture f;
    fixture_open(&f, small_shape, TENSOR_BF16, true);
    f.weights.shape.head_dim = 96;
    expect_refusal(&f, f.cpu, SCRIM_ERR_MODEL, "heads of 96");
    fixture_close(&f);
}

/* No GPU holds a million layers, and memory for all is taken before any is read. */
static void too_little_memory_is_refused(void)
{
    fixture f;
    fixture_open(&f, small_shape, TENSOR_BF16, true);
    f.weights.shape.n_layers = 1000000;
    expect_refusal(&f, f.cpu, SCRIM_ERR_DEVICE, "too little free memory");
    fixture_close(&f);
}

static void missing_gpu_is_refused(void)
{
    fixture f;
    fixture_open(&f, small_shape, TENSOR_BF16, true);
    expect_refusal(&f, f.cpu, SCRIM_ERR_DEVICE, "NVIDIA");
    fixture_close(&f);
}

static const struct {
    const char *name;
    void (*run)(void);
    bool needs_gpu; /* or else that there is none */
} tests[] = {
    {"full_model_agrees", full_model_agrees, true},
    {"every_size_agrees", every_size_agrees, true},
    {"other_models_agree", other_models_agree, true},
    {"every_kernel_agrees", every_kernel_agrees, true},
    {"large_batch_takes_several_passes", large_batch_takes_several_passes, true},
    {"overflow_is_an_error", overflow_is_an_error, true},
    {"mismatch_is_refused", mismatch_is_refused, true},
    {"unsupported_shape_is_refused", unsupported_shape_is_refused, true},
    {"too_little_memory_is_refused", too_little_memory_is_refused, true},
    {"missing_gpu_is_refused", missing_gpu_is_refused, false},
};

static bool is_named(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], name) == 0) {
            return true;
        }
    }
    return argc == 1;
}

int main(int argc, char **argv)
{
    int n_gpus = 0;
    bool has_gpu = cudaGetDeviceCount(&n_gpus) == cudaSuccess && n_gpus > 0;
    size_t n_run = 0;
    for (size_t i = 0; i < COUNT(tests); i++) {
        if (!is_named(tests[i].name, argc, argv)) {
            continue;
        }
        if (tests[i].needs_gpu != has_gpu) {
            printf("%s: skipped, as there is %s GPU\n", tests[i].name, has_gpu ? "a" : "no");
            continue;
        }
        printf("%s\n", tests[i].name);
        (void)fflush(stdout);
        tests[i].run();
        n_run++;
    }
    printf("%zu run, %zu failed checks\n", n_run, n_failures);
    return n_failures > 0 ? EXIT_FAILURE : n_run == 0 ? EXIT_SKIPPED : EXIT_SUCCESS;
}
