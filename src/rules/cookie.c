/* The values of cookies that could stand for a session. Settings such as lang=en stay readable. */
#include "rules/chars.h"
#include "rules/literal.h"
#include "rules/rule.h"
#include "rules/words.h"

enum { MAX_HEADER_BYTES = 4096, LEAST_SESSION_BYTES = 12 };

static bool value_valid(candidate *c)
{
    str value = candidate_value(c);
    return literal_is_random(value, LEAST_SESSION_BYTES) && !literal_is_stand_in(value);
}

static bool is_in_header(char c)
{
    return is_in_line(c) && !is_quote(c) && c != '\\';
}

static bool later_value_valid(candidate *c)
{
    if (!value_valid(c)) {
        return false;
    }
    size_t start = skip_back(c->text, c->start, MAX_HEADER_BYTES, is_in_header);
    return text_contains(str_slice(c->text, start, c->start), "ookie:") ||
           (is_quote(char_at(c->text, start - 1)) && words_precede(c->text, start, " cookie"));
}

#define PAIR "[\\w.%-]{1,80}+=\\K[\\w%+/=.:|~!*-]{12,}+"

static const rule rows[] = {
    {
        .kind = "cookie",
        .category = SCRIM_SECRET,
        .triggers = "cookie",
        .pattern = "(?i)cookie[\\\\\"'\\]]{0,4}+ ?[:=, ] {0,4}+[\\\\\"'`]{0,4}+" PAIR,
        .valid = value_valid,
    },
    {
        .kind = "cookie",
        .form = "later",
        .category = SCRIM_SECRET,
        .triggers = "; ",
        .pattern = "; (?![Pp]ath=|[Dd]omain=)" PAIR,
        .valid = later_value_valid,
    },
};

const rule_table cookie_rules = {rows, COUNT(rows)};
