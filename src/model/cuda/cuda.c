#include "model/cuda/cuda.h"

#include "model/cuda/forward.h"
#include "model/cuda/self_check.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    encoder base;
    gpu_device device;
    gpu_weights weights;
    gpu_forward forward;
} cuda_encoder;

/* Infinities and NaNs stay in the residual stream, so an overflow in any layer shows here. */
static bool all_finite(const float *values, size_t n)
{
    int n_finite = 0;
    for (size_t i = 0; i < n; i++) {
        n_finite += isfinite(values[i]) != 0;
    }
    return (size_t)n_finite == n;
}

/* The sensitivity head is linear, so its value on the mean of the rows is the mean of its values. */
static scrim_status collect_sequence(float (*logits)[SCRIM_LABELS], float *sensitivity, float (*outputs)[GPU_OUTPUTS],
                                     size_t n_tokens, scrim_error *err)
{
    double votes = 0;
    for (size_t i = 0; i < n_tokens; i++) {
        if (!all_finite(outputs[i], GPU_OUTPUTS)) {
            return error_set(err, SCRIM_ERR_DEVICE, "the model's numbers overflowed on the GPU; use --device cpu");
        }
        memcpy(logits[i], outputs[i], sizeof logits[i]);
        votes += outputs[i][SCRIM_LABELS];
    }
    *sensitivity = (float)(votes / (double)n_tokens);
    return SCRIM_OK;
}

/* The sequences from number `first` on that one pass holds. */
static batch next_pass(const batch *in, size_t first)
{
    batch part = {in->tokens, in->starts + first, 1};
    while (first + part.n_sequences < in->n_sequences &&
           part.starts[part.n_sequences + 1] - part.starts[0] <= FORWARD_MAX_ROWS) {
        part.n_sequences++;
    }
    return part;
}

static scrim_status cuda_run(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                             scrim_error *err)
{
    cuda_encoder *e = (cuda_encoder *)self;
    TRY(gpu_status(cudaSetDevice(e->device.number), err));
    for (size_t first = 0; first < in->n_sequences;) {
        batch part = next_pass(in, first);
        TRY(gpu_forward_run(&e->forward, &part, err));
        for (size_t i = 0; i < part.n_sequences; i++) {
            size_t start = part.starts[i];
            TRY(collect_sequence(logits + start, sensitivity + first + i, e->forward.outputs + (start - part.starts[0]),
                                 part.starts[i + 1] - start, err));
        }
        first += part.n_sequences;
    }
    return SCRIM_OK;
}

static void cuda_close(encoder *self)
{
    cuda_encoder *e = (cuda_encoder *)self;
    gpu_forward_close(&e->forward);
    gpu_weights_free(&e->weights);
    gpu_device_close(&e->device);
    free(e);
}

static scrim_status prepare(cuda_encoder *e, const qwen3_weights *weights, encoder *reference, bool portable,
                            scrim_error *err)
{
    TRY(gpu_shape_from(&e->weights.shape, weights, err));
    TRY(gpu_device_open(&e->device, err));
    TRY(gpu_weights_upload(&e->weights, &e->device, weights, err));
    TRY(gpu_forward_open(&e->forward, &e->device, &e->weights, portable, err));
    e->base = (encoder){
        .run = cuda_run, .close = cuda_close, .kernels = e->forward.name, .best_batch_tokens = FORWARD_MAX_ROWS};
    return gpu_self_check(&e->base, reference, weights->shape.vocabulary, err);
}

static scrim_status open_encoder(encoder **out, const qwen3_weights *weights, encoder *reference, bool portable,
                                 scrim_error *err)
{
    cuda_encoder *e = calloc(1, sizeof *e);
    if (e == NULL) {
        return error_no_memory(err);
    }
    scrim_status status = prepare(e, weights, reference, portable, err);
    if (status != SCRIM_OK) {
        cuda_close(&e->base);
        return status;
    }
    *out = &e->base;
    return SCRIM_OK;
}

scrim_status cuda_open(encoder **out, const qwen3_weights *weights, encoder *reference, scrim_error *err)
{
    return open_encoder(out, weights, reference, false, err);
}

scrim_status cuda_open_portable(encoder **out, const qwen3_weights *weights, encoder *reference, scrim_error *err)
{
    return open_encoder(out, weights, reference, true, err);
}
