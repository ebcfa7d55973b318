#include "rules/quoted.h"

#include "rules/chars.h"
#include "rules/nesting.h"
#include "rules/words.h"

enum { MAX_LOOK_BACK_BYTES = 200, MAX_MULTILINE_BYTES = 8192, MAX_ESCAPES = 7 };

static bool is_prefix_char(char c)
{
    return is_one_of(c, "bBrRuUfFLN@$");
}

/* The length of a way to write the quote itself without a backslash before it, as SQL and shells do; or 0. */
static size_t inner_quote_bytes(str text, size_t at)
{
    const char *spellings = "'\\''|'\"'\"'|''|\"\"";
    for (str spelling; list_next(&spelling, &spellings);) {
        if (str_starts_with(str_slice(text, at, text.len), spelling)) {
            return spelling.len;
        }
    }
    return 0;
}

static bool is_password_mark(char c)
{
    return is_one_of(c, "#@!$^*~_-?/'\"");
}

/* As in "plum"#Otter" and the shell's "plum"'Otter', where no code could follow a string so. */
static bool value_goes_on(str text, size_t at)
{
    str near = str_slice(text, 0, min_size(text.len, at + 4));
    return is_alnum(char_at(text, skip_over(near, at + 1, is_password_mark)));
}

/* Each level of nesting doubles the backslashes and adds one, so their number tells which string a quote closes. */
static bool closes(str text, size_t start, size_t at, size_t n_escapes)
{
    size_t n = at - skip_back(text, at, at - start, is_backslash);
    return n % (2 * n_escapes + 2) <= n_escapes && !value_goes_on(text, at);
}

/* A value goes on over lines only if the next quote ends a line and does not look as if it opened another value. */
static size_t end_on_later_line(str text, size_t line_end, char quote)
{
    const char *next = memchr(text.ptr + line_end, quote, min_size(text.len - line_end, MAX_MULTILINE_BYTES));
    size_t at = next != NULL ? (size_t)(next - text.ptr) : 0;
    bool closing = next != NULL && is_line_end(char_at(text, at + 1 + is_one_of(char_at(text, at + 1), ",;"))) &&
                   !is_one_of(text.ptr[at - 1], "=:( ");
    return closing ? at : line_end;
}

static size_t single_end(str text, size_t start, char quote, size_t n_escapes)
{
    size_t last_quote = 0;
    size_t at = start;
    for (; !is_line_end(char_at(text, at)); at++) {
        if (text.ptr[at] != quote) {
            continue;
        }
        size_t inner = n_escapes == 0 && text.ptr[at - 1] != '\\' ? inner_quote_bytes(text, at) : 0;
        if (inner == 0 && closes(text, start, at, n_escapes)) {
            return skip_back(text, at, min_size(n_escapes, at - start), is_backslash);
        }
        at += inner > 0 ? inner - 1 : 0;
        last_quote = at;
    }
    /* Where a backslash is no escape, as in 'C:\', the quote at the line's end was the closing one. */
    if (last_quote != 0) {
        return last_quote + 1 == at ? last_quote : at;
    }
    return end_on_later_line(text, at, quote);
}

static void read_triple(candidate *c, size_t open)
{
    str rest = str_slice(c->text, open + 3, min_size(c->text.len, open + MAX_MULTILINE_BYTES));
    const char *close = memmem(rest.ptr, rest.len, c->text.ptr + open, 3);
    size_t end = open + 3 + (close != NULL ? (size_t)(close - rest.ptr) : rest.len);
    c->start = skip_over(str_slice(c->text, 0, end), open + 3, is_white);
    c->end = skip_back(c->text, end, end - c->start, is_white);
}

bool quoted_read(candidate *c, size_t at)
{
    str near = str_slice(c->text, 0, min_size(c->text.len, at + 2));
    size_t escapes = skip_over(near, at, is_prefix_char);
    size_t open = skip_over(c->text, escapes, is_backslash);
    char quote = char_at(c->text, open);
    if (!is_quote(quote) || open - escapes > MAX_ESCAPES) {
        return false;
    }
    c->start = open + 1;
    if (char_at(c->text, open + 1) == quote && char_at(c->text, open + 2) == quote) {
        read_triple(c, open);
    } else {
        c->end = single_end(c->text, c->start, quote, open - escapes);
    }
    return true;
}

void quoted_join(candidate *c, bool in_brackets)
{
    for (char quote = char_at(c->text, c->end); is_quote(quote) && char_at(c->text, c->end) == quote;) {
        size_t at = skip_over(c->text, c->end + 1, is_white);
        bool added = char_at(c->text, at) == '+';
        at = skip_over(c->text, at + added, is_white);
        candidate next = {.text = c->text};
        if (!(added || in_brackets) || char_at(c->text, at) != quote || !quoted_read(&next, at)) {
            return;
        }
        c->end = next.end;
    }
}

void quoted_take_word(candidate *c, size_t at)
{
    nesting inside = nesting_at(c->text, at);
    size_t end = c->end;
    while (end - c->end < MAX_LOOK_BACK_BYTES && is_visible(char_at(c->text, end)) &&
           !is_one_of(c->text.ptr[end], "=:") && !nesting_breaks_at(inside, c->text, end)) {
        end++;
    }
    bool ends_line = is_line_end(char_at(c->text, end)) || nesting_breaks_at(inside, c->text, end);
    if (ends_line && is_quote(char_at(c->text, end - 1)) &&
        count_chars(str_slice(c->text, c->end, end), is_alnum) > 0) {
        c->end = skip_back(c->text, end - 1, MAX_ESCAPES, is_backslash);
    }
}

char quoted_enclosing(str text, size_t at)
{
    char open = '\0';
    for (size_t i = skip_back(text, at, MAX_LOOK_BACK_BYTES, is_in_line); i < at; i++) {
        char c = text.ptr[i];
        bool apostrophe = c == '\'' && is_letter(char_at(text, i - 1)) && is_letter(char_at(text, i - 2));
        if (c == '\\') {
            i++;
        } else if (c == open) {
            open = '\0';
        } else if (open == '\0' && is_quote(c) && !apostrophe) {
            open = c;
        }
    }
    return open;
}
