/* The two heads that end both models, always in f32. */
#ifndef SCRIM_MODEL_HEADS_H
#define SCRIM_MODEL_HEADS_H

#include "model/linear.h"
#include "model/qwen3_weights.h"

typedef struct {
    projection both; /* the labels' rows, then that of sensitivity */
    rows out;        /* HEADS_WIDTH wide, from pass_rows */
} heads;

enum { HEADS_WIDTH = SCRIM_LABELS + 1 };

/* Copies the weights into `memory`; the caller checks that for failure. */
heads heads_load(arena *memory, const head_weights *weights);

void heads_apply(const pass *p, const heads *h, float (*logits)[SCRIM_LABELS], float *sensitivity, rows x,
                 input_norm norm);

/* The last step of heads_apply, for rows of HEADS_WIDTH that were computed elsewhere. */
void heads_split(const pass *p, float (*logits)[SCRIM_LABELS], float *sensitivity, rows out);

#endif
