/* Times whole calls of the GPU's encoder on PII-Tracer's shape: token ids in the host's memory to logits there.
 *
 *     bench_cuda [--portable] SEQUENCESxTOKENS...
 *
 * It prints a line of JSON for each size. */
#include "fixture.h"
#include "model/cuda/cuda.h"
#include "model/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_SEQUENCES = 4096, MAX_RUNS = 4096 };

/* A GPU slows down as it nears its power limit, so the warm-up is long too. peer.py uses the same. */
static const double WARM_UP_SECONDS = 0.5, TIMED_SECONDS = 1.0;

static double now(void)
{
    struct timespec t;
    (void)clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static int ascending(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double median_seconds(encoder *gpu, outputs out, const batch *in, double duration)
{
    static double seconds[MAX_RUNS];
    scrim_error err;
    size_t n = 0;
    double end = now() + duration;
    do {
        double start = now();
        require_ok(gpu->run(gpu, out.logits, out.sensitivity, in, &err), &err);
        seconds[n++] = now() - start;
    } while (n < MAX_RUNS && now() < end);
    qsort(seconds, n, sizeof *seconds, ascending);
    return seconds[n / 2];
}

static batch batch_of_size(fixture *f, const char *size)
{
    static size_t lengths[MAX_SEQUENCES];
    char *end = NULL;
    size_t n_sequences = strtoul(size, &end, 10);
    size_t n_tokens = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
    if (*end != '\0' || n_sequences < 1 || n_sequences > MAX_SEQUENCES || n_tokens < 1 ||
        n_tokens > ENCODER_MAX_WINDOW_TOKENS) {
        scrim_error err;
        require_ok(error_set(&err, SCRIM_ERR_ARGUMENT, "%s is not a size such as 32x1024", size), &err);
    }
    for (size_t i = 0; i < n_sequences; i++) {
        lengths[i] = n_tokens;
    }
    return fixture_batch(f, lengths, n_sequences);
}

/* Of the whole GPU, so nothing else may use it. The first call creates the context. */
static size_t free_bytes(void)
{
    scrim_error err;
    size_t n_free = 0, n_all = 0;
    require_ok(gpu_status(cudaMemGetInfo(&n_free, &n_all), &err), &err);
    return n_free;
}

int main(int argc, char **argv)
{
    bool portable = argc > 1 && strcmp(argv[1], "--portable") == 0;
    size_t free_at_start = free_bytes();
    fixture f;
    fixture_open(&f, tracer_shape, TENSOR_BF16, true);

    scrim_error err;
    encoder *gpu = NULL;
    double start = now();
    require_ok((portable ? cuda_open_portable : cuda_open)(&gpu, &f.weights, f.cpu, &err), &err);
    double open_seconds = now() - start;

    for (int i = 1 + portable; i < argc; i++) {
        batch in = batch_of_size(&f, argv[i]);
        outputs out = fixture_outputs(&f, &in);
        median_seconds(gpu, out, &in, WARM_UP_SECONDS);
        double seconds = median_seconds(gpu, out, &in, TIMED_SECONDS);
        printf("{\"size\": \"%s\", \"kernels\": \"%s\", \"ms\": %.4f, \"gpu_bytes\": %zu, \"open_seconds\": %.2f}\n",
               argv[i], gpu->kernels, seconds * 1e3, free_at_start - free_bytes(), open_seconds);
    }
    gpu->close(gpu);
    fixture_close(&f);
    return EXIT_SUCCESS;
}
