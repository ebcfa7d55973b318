/* The spans of one text as the user changes them. They stay in order, apart, and never empty. */
#ifndef SCRIM_CLI_ASK_REVIEW_H
#define SCRIM_CLI_ASK_REVIEW_H

#include "gate/gate.h"
#include "gate/lists.h"

typedef struct {
    scrim_finding found;
    bool is_unsure;
    bool is_unmasked;
    bool is_own;    /* the user has made it or moved its edges */
    bool is_always; /* its value goes on a list, once the user approves */
} span;

typedef struct {
    scrim_text *text; /* borrowed */
    buf spans;
    buf denied; /* findings of the user's lists, which no answer unmasks */
    size_t current;
} review;

/* `findings` are merged, and at least one is unsure. The first of those is the current span. */
MUST_USE scrim_status review_init(review *out, scrim_text *text, const buf *findings, const policy *p,
                                  word_lists *lists, scrim_error *err);
void review_free(review *r);

static inline span *review_span(const review *r, size_t index)
{
    return &BUF_ITEMS(&r->spans, span)[index];
}

static inline size_t review_count(const review *r)
{
    return BUF_COUNT(&r->spans, span);
}

/* Goes to the next span, or for a `step` of -1 to the one before, and from the last round to the first. */
void review_go(review *r, int step, bool only_unsure);

/* Masks or unmasks the current span, and every other with its value. SCRIM_ERR_ARGUMENT if it is denied. */
MUST_USE scrim_status review_toggle(review *r, scrim_error *err);

/* SCRIM_ERR_ARGUMENT for a value that no list can hold. */
MUST_USE scrim_status review_toggle_always(review *r, scrim_error *err);

/* By one character, unless the span would then be empty or reach into another. */
MUST_USE scrim_status review_move_edge(review *r, bool is_start, int step, scrim_error *err);

/* Each masks more, and goes to it. `value` is looked for as on the deny list: SCRIM_ERR_ARGUMENT if it is not there. */
MUST_USE scrim_status review_add_range(review *r, size_t start, size_t end, scrim_error *err);
MUST_USE scrim_status review_add_value(review *r, str value, scrim_error *err);

/* Appends what is to be masked, with the repeats of the user's own spans, and merges `findings`. */
MUST_USE scrim_status review_collect(const review *r, buf *findings, scrim_error *err);

/* Denies or allows the values that the user said "always" of. */
MUST_USE scrim_status review_remember(const review *r, word_lists *lists, scrim_error *err);

#endif
