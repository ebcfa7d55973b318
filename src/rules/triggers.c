#include "rules/triggers.h"

#include "rules/chars.h"
#include "rules/words.h"

enum { MAX_COUNTED_DIGITS = 16, MAX_SEPARATOR_BYTES = 3 };

typedef struct {
    str literal;
    size_t digits;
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

scrim_status triggers_add(triggers *t, const rule *row, size_t rule_index, scrim_error *err)
{
    trigger added = {.digits = row->digits, .rule_index = rule_index};
    if (row->triggers == NULL) {
        for (const char *digit = "0123456789"; *digit != '\0'; digit++) {
            mark_pair(t, *digit, '\0');
        }
        return BUF_PUSH(&t->numbers, added, err);
    }
    for (const char *list = row->triggers; list_next(&added.literal, &list);) {
        char first = to_lower(added.literal.ptr[0]);
        mark_pair(t, first, char_at(added.literal, 1));
        if (is_lower(first)) {
            mark_pair(t, (char)(first - 'a' + 'A'), char_at(added.literal, 1));
        }
        TRY(BUF_PUSH(&t->literals[(uint8_t)first], added, err));
    }
    return SCRIM_OK;
}

void triggers_free(triggers *t)
{
    for (size_t i = 0; i < COUNT(t->literals); i++) {
        buf_free(&t->literals[i]);
    }
    buf_free(&t->numbers);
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
    size_t i = 1;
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

static scrim_status fire_at(const triggers *t, str text, size_t at, trigger_hit *hit, void *context, scrim_error *err)
{
    const buf *literals = &t->literals[(uint8_t)to_lower(text.ptr[at])];
    for (size_t i = 0; i < BUF_COUNT(literals, trigger); i++) {
        const trigger *each = &BUF_ITEMS(literals, trigger)[i];
        if (literal_at(text, at, each->literal)) {
            TRY(hit(context, each->rule_index, at, err));
        }
    }
    size_t n_digits = starts_number(text, at) ? count_grouped_digits(text, at) : 0;
    for (size_t i = 0; n_digits > 0 && i < BUF_COUNT(&t->numbers, trigger); i++) {
        const trigger *each = &BUF_ITEMS(&t->numbers, trigger)[i];
        if (n_digits >= each->digits) {
            TRY(hit(context, each->rule_index, at, err));
        }
    }
    return SCRIM_OK;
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
