#include "detect/spans.h"

#include "base/shown.h"
#include "base/utf8.h"
#include "detect/edges.h"
#include "detect/findings.h"
#include "detect/harmless.h"

#include <math.h>

/* A span grows by no more than this at each end: a longer run of letters is data, not the rest of a word. */
enum { GROWTH_MAX_BYTES = 128 };

static float probability_inside(const float *logits)
{
    float highest = logits[0];
    for (size_t label = 1; label < SCRIM_LABELS; label++) {
        highest = fmaxf(highest, logits[label]);
    }
    float total = 0;
    for (size_t label = 0; label < SCRIM_LABELS; label++) {
        total += expf(logits[label] - highest);
    }
    return 1 - expf(logits[LABEL_OUTSIDE] - highest) / total;
}

static bool is_blank(int32_t c)
{
    const int32_t byte_order_mark = 0xFEFF;
    utf8proc_category_t category = utf8proc_category(c);
    return c == byte_order_mark || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC);
}

static void trim(scrim_finding *f, str text)
{
    for (size_t at = f->start; at < f->end && is_blank(utf8_next(text, &at));) {
        f->start = at;
    }
    for (size_t at = f->end; at > f->start && is_blank(utf8_previous(text, &at));) {
        f->end = at;
    }
}

/* A token's edge may fall inside a word, or before an accent: half a name would stay visible. */
static void grow_to_words(scrim_finding *f, str text)
{
    for (size_t from = f->start; !is_word_edge(text, f->start) && from - f->start < GROWTH_MAX_BYTES;) {
        (void)shown_previous(text, &f->start);
    }
    for (size_t from = f->end; !is_word_edge(text, f->end) && f->end - from < GROWTH_MAX_BYTES;) {
        (void)shown_next(text, &f->end);
    }
}

static bool is_digit(int32_t c)
{
    return utf8proc_category(c) == UTF8PROC_CATEGORY_ND;
}

static bool holds(str value, bool (*wanted)(int32_t))
{
    for (size_t at = 0; at < value.len;) {
        if (wanted(utf8_next(value, &at))) {
            return true;
        }
    }
    return false;
}

/* An unsure model takes stray marks for values, and the word "SSN" for the number. */
static bool is_plausible(const scrim_finding *f, str text)
{
    bool is_number = f->category == SCRIM_ACCOUNT || f->category == SCRIM_PHONE;
    return finding_is_certain(f) || holds(str_slice(text, f->start, f->end), is_number ? is_digit : is_letter_or_digit);
}

static scrim_status add_span(buf *findings, tagged_text in, size_t first, size_t last, scrim_category category,
                             scrim_error *err)
{
    double total = 0;
    for (size_t i = first; i <= last; i++) {
        total += probability_inside(in.logits + i * SCRIM_LABELS);
    }
    scrim_finding f = {.start = in.tokens[first].start,
                       .end = in.tokens[last].end,
                       .kind = scrim_category_name(category),
                       .category = category,
                       .source = SCRIM_FROM_MODEL,
                       .score = (float)(total / (double)(last + 1 - first))};
    trim(&f, in.text);
    if (f.score <= in.least_score || f.start >= f.end) {
        return SCRIM_OK;
    }
    grow_to_words(&f, in.text);
    return is_plausible(&f, in.text) && !span_is_harmless(&f, in.text) ? BUF_PUSH(findings, f, err) : SCRIM_OK;
}

static scrim_status decode(buf *findings, tagged_text in, viterbi_biases biases, scrim_error *err)
{
    CLEANUP(buf_free) buf labels = {0};
    TRY(viterbi_decode(&labels, in.logits, in.n_tokens, biases, err));
    size_t first = 0;
    for (size_t i = 0; i < in.n_tokens; i++) {
        uint8_t label = BUF_ITEMS(&labels, uint8_t)[i];
        if (label == LABEL_OUTSIDE) {
            first = i + 1;
        } else if (role_of(label) >= ROLE_END) {
            TRY(add_span(findings, in, first, i, category_of(label), err));
            first = i + 1;
        }
    }
    return SCRIM_OK;
}

static float log_odds(float probability)
{
    return logf(probability / (1 - probability));
}

scrim_status spans_find(buf *findings, tagged_text in, viterbi_biases biases, scrim_error *err)
{
    in.least_score = in.least_score > 0 ? in.least_score : FINDING_LEAST_SCORE;
    TRY(decode(findings, in, biases, err));
    if (in.least_score >= FINDING_LEAST_SCORE) {
        return SCRIM_OK;
    }
    /* The best path holds no span that O outweighs, however low the floor. So a second one is sought, with O made
     * as much less likely; the first stays, so that a lower floor only ever adds. */
    biases.outside += log_odds(in.least_score) - log_odds(FINDING_LEAST_SCORE);
    return decode(findings, in, biases, err);
}
