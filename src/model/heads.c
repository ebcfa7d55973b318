#include "model/heads.h"

heads heads_load(arena *memory, const head_weights *weights)
{
    size_t hidden = weights->labels.n_columns;
    float *matrix = arena_array(memory, HEADS_WIDTH, hidden * sizeof *matrix);
    float *bias = arena_array(memory, round_up(HEADS_WIDTH, ROTATION), sizeof *bias);
    if (matrix == NULL || bias == NULL) {
        return (heads){0};
    }
    for (size_t label = 0; label < SCRIM_LABELS; label++) {
        tensor_row(matrix + label * hidden, weights->labels, label);
    }
    tensor_row(matrix + SCRIM_LABELS * hidden, weights->sensitivity, 0);
    tensor_row(bias, weights->labels_bias, 0);
    tensor_row(bias + SCRIM_LABELS, weights->sensitivity_bias, 0);
    return (heads){.both = {.plain = {matrix, TENSOR_F32, HEADS_WIDTH, hidden}, .bias = bias}};
}

void heads_split(const pass *p, float (*logits)[SCRIM_LABELS], float *sensitivity, rows out)
{
    for (size_t s = 0; s < p->in->n_sequences; s++) {
        /* The head is linear, so the mean of its outputs is its output on the mean hidden state. */
        double sum = 0;
        for (size_t i = p->in->starts[s]; i < p->in->starts[s + 1]; i++) {
            memcpy(logits[i], row_at(out, i), sizeof logits[i]);
            sum += row_at(out, i)[SCRIM_LABELS];
        }
        sensitivity[s] = (float)(sum / (double)(p->in->starts[s + 1] - p->in->starts[s]));
    }
}

void heads_apply(const pass *p, const heads *h, float (*logits)[SCRIM_LABELS], float *sensitivity, rows x,
                 input_norm norm)
{
    linear_input(p, x, norm, &h->both);
    linear(p, h->out, &h->both);
    heads_split(p, logits, sensitivity, h->out);
}
