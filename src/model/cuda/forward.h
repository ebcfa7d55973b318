/* One forward pass over as many sequences as its work space holds. */
#ifndef SCRIM_MODEL_CUDA_FORWARD_H
#define SCRIM_MODEL_CUDA_FORWARD_H

#include "model/cuda/steps.h"
#include "model/cuda/weights.h"
#include "model/encoder.h"

enum {
    FORWARD_MAX_ROWS = 16384,
    FORWARD_GRAPH_ROWS = 1024, /* up to here, starting kernels one by one would take longer than running them */
};

typedef struct {
    const char *name; /* static */
    const gpu_weights *weights;
    const gpu_steps *steps;
    const gpu_steps *short_steps;
    gpu_pass pass;
    char *host_plan; /* a pass's tokens and then its tiles, so that one copy takes both */
    char *gpu_plan;
    float (*outputs)[GPU_OUTPUTS]; /* in the host's memory */
    cudaGraphExec_t graphs[FORWARD_GRAPH_ROWS / GPU_ROW_STEP];
    gpu_memory memory;
} gpu_forward;

/* `out` is zeroed. Borrows the device and the weights. Close it after a failure too. */
MUST_USE scrim_status gpu_forward_open(gpu_forward *out, const gpu_device *device, const gpu_weights *weights,
                                       bool portable, scrim_error *err);
void gpu_forward_close(gpu_forward *f);

/* Fills a row of f->outputs for each token. `in` has at most FORWARD_MAX_ROWS, and its `starts` may begin above 0. */
MUST_USE scrim_status gpu_forward_run(gpu_forward *f, const batch *in, scrim_error *err);

#endif
