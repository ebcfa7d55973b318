#include "rules/triggers.h"

#include "rules/chars.h"
#include "rules/words.h"

enum { MAX_COUNTED_DIGITS = 16, MAX_SEPARATOR_BYTES = 3, MAX_COUNTED_WORD_BYTES = 52, SPARE_WORD_BYTES = 9 };

/* What is worth looking for a label for. */
enum { LEAST_LABELLED_DIGITS = 6, LEAST_LABELLED_WORD_BYTES = 8, MAX_LABELLED_WORD_BYTES = 20 };

typedef struct {
    str literal;
    size_t digits;
    size_t first_digits;
    size_t word_bytes;
    size_t rule_index;
} trigger;

/* `second` is NUL for any byte. */
static void mark_pair(triggers *t, char first, char second)
{
    uint8_t *row = t->pairs[(uint8_t)first];
    if (second == '\0') {
        memset(row, 0xFF, sizeof t->pairs[0]);
    }
    uint8_t lower = (uint8_t)to_lower(second);
    uint8_t upper = is_letter(second) ? lower - 'a' + 'A' : lower;
    row[lower / 8] |= 1U << lower % 8;
    row[upper / 8] |= 1U << upper % 8;
}

static uint8_t bucket_of(const char *pair)
{
    return (uint8_t)((uint8_t)to_lower(pair[0]) * 37U + (uint8_t)to_lower(pair[1]));
}

scrim_status triggers_add(triggers *t, const rule *row, size_t rule_index, scrim_error *err)
{
    trigger added = {.digits = row->digits,
                     .first_digits = row->first_digits,
                     .word_bytes = row->word_bytes,
                     .rule_index = rule_index};
    if (row->triggers == NULL) {
        for (const char *digit = "0123456789"; *digit != '\0'; digit++) {
            mark_pair(t, *digit, '\0');
        }
        return row->labels != NULL ? labels_add(&t->labels, row->labels, rule_index, err)
                                   : BUF_PUSH(&t->numbers, added, err);
    }
    for (const char *list = row->triggers; list_next(&added.literal, &list);) {
        char first = to_lower(added.literal.ptr[0]);
        mark_pair(t, first, char_at(added.literal, 1));
        if (is_lower(first)) {
            mark_pair(t, (char)(first - 'a' + 'A'), char_at(added.literal, 1));
        }
        buf *bucket = added.literal.len > 1 ? &t->literals[bucket_of(added.literal.ptr)] : &t->single_bytes;
        TRY(BUF_PUSH(bucket, added, err));
    }
    return SCRIM_OK;
}

void triggers_free(triggers *t)
{
    for (size_t i = 0; i < COUNT(t->literals); i++) {
        buf_free(&t->literals[i]);
    }
    buf_free(&t->single_bytes);
    buf_free(&t->numbers);
    labels_free(&t->labels);
}

static size_t count_grouped_digits(str text, size_t at)
{
    size_t n_digits = 0;
    for (size_t gap = 0; at < text.len && n_digits < MAX_COUNTED_DIGITS && gap <= MAX_SEPARATOR_BYTES; at++) {
        char c = text.ptr[at];
        if (is_digit(c)) {
            n_digits++;
            gap = 0;
        } else if (c == ' ' || c == '-' || c == '.' || c == '/' || c == '(' || c == ')') {
            gap++;
        } else {
            break;
        }
    }
    return n_digits;
}

static bool literal_at(str text, size_t at, str literal)
{
    size_t i = 0;
    while (i < literal.len && to_lower(char_at(text, at + i)) == to_lower(literal.ptr[i])) {
        i++;
    }
    return i == literal.len;
}

/* The digits of an escape, as in %20 or \u00a0, do not run on into the number after it. */
static bool starts_number(str text, size_t at)
{
    return is_digit(text.ptr[at]) &&
           (!is_digit(char_at(text, at - 1)) || char_at(text, at - 3) == '%' || char_at(text, at - 6) == '\\');
}

/* The length of the run of letters and digits whose first digit is at `at`, or 0. */
static size_t count_word_bytes(str text, size_t at)
{
    size_t start = skip_back(text, at, MAX_COUNTED_WORD_BYTES, is_letter);
    if (is_alnum(char_at(text, start - 1))) {
        return 0;
    }
    return skip_over(str_slice(text, 0, min_size(text.len, start + MAX_COUNTED_WORD_BYTES)), at, is_alnum) - start;
}

static scrim_status fire_literals(const buf *literals, str text, size_t at, trigger_hit *hit, void *context,
                                  scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(literals, trigger); i++) {
        const trigger *each = &BUF_ITEMS(literals, trigger)[i];
        if (literal_at(text, at, each->literal)) {
            TRY(hit(context, each->rule_index, at, err));
        }
    }
    return SCRIM_OK;
}

static bool has_shape(const trigger *t, size_t first_digits, size_t word_bytes)
{
    return (t->first_digits == 0 || t->first_digits == first_digits) &&
           (t->word_bytes == 0 || (word_bytes >= t->word_bytes && word_bytes <= t->word_bytes + SPARE_WORD_BYTES));
}

static scrim_status fire_number(const triggers *t, str text, size_t at, trigger_hit *hit, void *context,
                                scrim_error *err)
{
    size_t n_digits = count_grouped_digits(text, at);
    size_t first_digits = skip_over(str_slice(text, at, min_size(text.len, at + MAX_COUNTED_DIGITS)), 0, is_digit);
    size_t word_bytes = count_word_bytes(text, at);
    for (size_t i = 0; i < BUF_COUNT(&t->numbers, trigger); i++) {
        const trigger *each = &BUF_ITEMS(&t->numbers, trigger)[i];
        if (n_digits >= each->digits && has_shape(each, first_digits, word_bytes)) {
            TRY(hit(context, each->rule_index, at, err));
        }
    }
    bool is_code = word_bytes >= LEAST_LABELLED_WORD_BYTES && word_bytes <= MAX_LABELLED_WORD_BYTES;
    return is_code || n_digits >= LEAST_LABELLED_DIGITS ? labels_find(&t->labels, text, at, hit, context, err)
                                                        : SCRIM_OK;
}

static scrim_status fire_at(const triggers *t, str text, size_t at, trigger_hit *hit, void *context, scrim_error *err)
{
    TRY(fire_literals(&t->literals[bucket_of(text.ptr + at)], text, at, hit, context, err));
    TRY(fire_literals(&t->single_bytes, text, at, hit, context, err));
    return starts_number(text, at) ? fire_number(t, text, at, hit, context, err) : SCRIM_OK;
}

scrim_status triggers_find(const triggers *t, str text, trigger_hit *hit, void *context, scrim_error *err)
{
    for (size_t at = 0; at + 1 < text.len; at++) {
        uint8_t second = (uint8_t)text.ptr[at + 1];
        if (t->pairs[(uint8_t)text.ptr[at]][second / 8] >> second % 8 & 1) {
            TRY(fire_at(t, text, at, hit, context, err));
        }
    }
    return SCRIM_OK;
}
