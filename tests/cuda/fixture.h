/* Seeded models and inputs for the GPU's test and benchmark. Any failure here ends the program. */
#ifndef SCRIM_TESTS_CUDA_FIXTURE_H
#define SCRIM_TESTS_CUDA_FIXTURE_H

#include "base/arena.h"
#include "base/pool.h"
#include "model/encoder.h"
#include "model/qwen3_weights.h"

/* PII-Tracer's. */
extern const qwen3_shape tracer_shape;

typedef struct {
    qwen3_weights weights;
    encoder *cpu; /* in f32 */
    pool *threads;
    arena memory;
} fixture;

/* Random weights, with the outliers of trained ones: in two layers an input of `down` is 6,500 times the others, one
 * token in 16 is loud and drives a channel of the residual stream to about 6,500, and the norms of k reach 96. */
void fixture_open(fixture *out, qwen3_shape shape, tensor_type type, bool head_norms);
void fixture_close(fixture *f);

/* Makes that token, and no other, drive an input of `down` to about 5 million. */
void fixture_plant_overflow(fixture *f, uint32_t id);

typedef struct {
    float (*logits)[SCRIM_LABELS];
    float *sensitivity;
} outputs;

/* Both last as long as the fixture. The first of several tokens is loud, and outputs begin as NaN. */
batch fixture_batch(fixture *f, const size_t *lengths, size_t n_sequences);
outputs fixture_outputs(fixture *f, const batch *in);

/* Prints the message and exits, unless the status is SCRIM_OK. */
void require_ok(scrim_status status, const scrim_error *err);

#endif
