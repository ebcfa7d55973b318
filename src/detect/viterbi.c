#include "detect/viterbi.h"

#include <math.h>

/* The best score of a path that ends in each label. In double, as it is a sum over the whole text. */
typedef struct {
    double of[SCRIM_LABELS];
} scores;

static double leaving(const scores *s, uint8_t label, float end_bias)
{
    return s->of[label] + (label != LABEL_OUTSIDE && role_of(label) == ROLE_END ? end_bias : 0);
}

/* Of the labels that leave no span open. */
static uint8_t best_closed(const scores *s, float end_bias)
{
    uint8_t best = LABEL_OUTSIDE;
    for (uint8_t label = 1; label < SCRIM_LABELS; label++) {
        if (role_of(label) >= ROLE_END && leaving(s, label, end_bias) > leaving(s, best, end_bias)) {
            best = label;
        }
    }
    return best;
}

/* O, B and S all follow the one best closed label; I and E follow the better of their category's B and I. */
static scores step(uint8_t came_from[SCRIM_LABELS], const scores *before, const float *logits, viterbi_biases biases)
{
    uint8_t closed = best_closed(before, biases.end);
    double from_closed = leaving(before, closed, biases.end);
    scores after = {{from_closed + biases.outside + logits[LABEL_OUTSIDE]}};
    memset(came_from, closed, SCRIM_LABELS);
    for (uint8_t b = 1; b < SCRIM_LABELS; b += N_ROLES) {
        uint8_t open = before->of[b + ROLE_INSIDE] > before->of[b] ? b + ROLE_INSIDE : b;
        came_from[b + ROLE_INSIDE] = came_from[b + ROLE_END] = open;
        after.of[b] = from_closed + biases.begin + logits[b];
        after.of[b + ROLE_INSIDE] = before->of[open] + logits[b + ROLE_INSIDE];
        after.of[b + ROLE_END] = before->of[open] + logits[b + ROLE_END];
        after.of[b + ROLE_SINGLE] = from_closed + logits[b + ROLE_SINGLE];
    }
    return after;
}

scrim_status viterbi_decode(buf *labels, const float *logits, size_t n_tokens, viterbi_biases biases, scrim_error *err)
{
    CLEANUP(buf_free) buf steps = {0};
    TRY(buf_resize(&steps, n_tokens, SCRIM_LABELS, err));
    TRY(buf_resize(labels, n_tokens, 1, err));
    uint8_t *came_from = BUF_ITEMS(&steps, uint8_t);

    /* The first token follows an O, and pays no bias for that step. */
    viterbi_biases first = {.outside = biases.outside};
    scores s = {{0}};
    for (size_t label = 1; label < SCRIM_LABELS; label++) {
        s.of[label] = -INFINITY;
    }
    for (size_t i = 0; i < n_tokens; i++) {
        s = step(came_from + i * SCRIM_LABELS, &s, logits + i * SCRIM_LABELS, i > 0 ? biases : first);
    }
    uint8_t label = best_closed(&s, 0);
    for (size_t i = n_tokens; i-- > 0;) {
        BUF_ITEMS(labels, uint8_t)[i] = label;
        label = came_from[i * SCRIM_LABELS + label];
    }
    return SCRIM_OK;
}
