/* The best well-formed sequence of BIOES labels. */
#ifndef SCRIM_DETECT_VITERBI_H
#define SCRIM_DETECT_VITERBI_H

#include "base/buf.h"

/* Label 0 is outside any span; then each category has these four. */
enum { LABEL_OUTSIDE = 0 };
typedef enum { ROLE_BEGIN, ROLE_INSIDE, ROLE_END, ROLE_SINGLE, N_ROLES } label_role;

/* Neither is for LABEL_OUTSIDE. */
static inline label_role role_of(uint8_t label)
{
    return (label_role)((label - 1) % N_ROLES);
}

static inline scrim_category category_of(uint8_t label)
{
    return (scrim_category)((label - 1) / N_ROLES);
}

typedef struct {
    float begin;   /* added on a step into a B label */
    float end;     /* added on a step out of an E label */
    float outside; /* added to each O label */
} viterbi_biases;

/* Sets `labels` to one uint8_t for each row of SCRIM_LABELS finite logits. */
MUST_USE scrim_status viterbi_decode(buf *labels, const float *logits, size_t n_tokens, viterbi_biases biases,
                                     scrim_error *err);

#endif
