#include "gate/variable.h"

#include "rules/chars.h"
#include "rules/words.h"

enum { MAX_HEAD_BYTES = 256, MAX_BACKSLASHES = 64, MAX_QUOTED_BYTES = 16 * 1024, TABLE_NAME_COLUMNS = 30 };

static bool is_backslash(char c)
{
    return c == '\\';
}

static bool is_space(char c)
{
    return c == ' ';
}

static bool is_string_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Also of ProgramFiles(x86), BASH_FUNC_f%% and npm_config_user-agent. */
static bool is_name_char(char c)
{
    return is_identifier(c) || is_one_of(c, ".-()%");
}

static size_t skip_name(str text, size_t at)
{
    return is_letter(char_at(text, at)) || char_at(text, at) == '_' ? skip_over(text, at, is_name_char) : at;
}

static str near(str text, size_t at)
{
    return str_slice(text, 0, min_size(text.len, at + MAX_HEAD_BYTES));
}

/* Each level of quoting doubles the backslashes that were there, so the lowest bit of their number is the level's. */
size_t variable_depth_at(str text, size_t at)
{
    size_t n = at - skip_back(text, at, MAX_BACKSLASHES, is_backslash) + is_string_quote(text.ptr[at]);
    return n & (~n + 1);
}

/* Past the control character at `at`, such as "\t", or its escape, with the letter `escape`; else `at`. */
static size_t skip_control(str text, size_t at, size_t depth, char control, char escape)
{
    if (depth == 0) {
        return at + (char_at(text, at) == control);
    }
    bool is_escape = skip_over(near(text, at), at, is_backslash) == at + depth && char_at(text, at + depth) == escape;
    return is_escape ? at + depth + 1 : at;
}

static size_t skip_break(str text, size_t at, size_t depth)
{
    return skip_control(text, skip_control(text, at, depth, '\r', 'r'), depth, '\n', 'n');
}

/* As `cat -n`, `grep -n` and agents' file readers put it. */
static size_t skip_line_number(str text, size_t at, size_t depth)
{
    size_t digits = skip_over(text, at, is_space);
    size_t end = skip_over(text, digits, is_digit);
    size_t after = text_has_at(text, end, "→") ? end + strlen("→") : skip_control(text, end, depth, '\t', 't');
    after += after == end && char_at(text, end) == ':';
    return end > digits && after > end ? after : at;
}

/* Past "Name  : ", or 0. */
static size_t skip_label(str text, size_t at, const char *labels)
{
    size_t end = skip_over(text, at, is_letter);
    size_t colon = skip_over(text, end, is_space);
    bool is_label = colon > end && char_at(text, colon) == ':' && list_has(labels, str_slice(text, at, end));
    return is_label ? skip_over(text, colon + 1, is_space) : 0;
}

static bool read_list_entry(variable_head *out, str text, size_t name, size_t depth)
{
    size_t end = skip_name(text, name);
    size_t next_line = skip_break(text, skip_over(text, end, is_space), depth);
    size_t value = skip_label(text, skip_line_number(text, next_line, depth), "Value");
    *out = (variable_head){FORM_LIST, str_slice(text, name, end), value, false};
    return end > name && value != 0;
}

static size_t skip_command(variable_form *form, str text, size_t at)
{
    *form = text_has_at(text, at, "export ") ? FORM_EXPORT : FORM_PLAIN;
    *form = text_has_at(text, at, "declare -") || text_has_at(text, at, "typeset -") ? FORM_DECLARE : *form;
    if (*form == FORM_PLAIN) {
        return at;
    }
    size_t word = skip_over(text, at, is_letter) + 1;
    return char_at(text, word) == '-' ? min_size(skip_over(text, word, is_visible) + 1, text.len) : word;
}

bool variable_read_line(variable_head *out, str text, size_t at, size_t depth)
{
    text = near(text, at);
    size_t margin = skip_line_number(text, at, depth);
    size_t first = skip_over(text, margin, is_blank);
    size_t listed = skip_label(text, first, "Name|Key");
    if (listed != 0) {
        return read_list_entry(out, text, listed, depth);
    }
    size_t name = skip_command(&out->form, text, first);
    size_t end = skip_name(text, name);
    out->name = str_slice(text, name, end);
    out->is_indented = first > margin;
    out->value_at = end + (char_at(text, end) == '=');
    if (out->value_at > end || out->form != FORM_PLAIN) {
        return end > name && (out->value_at > end || out->form == FORM_DECLARE);
    }
    out->form = FORM_TABLE;
    out->value_at = skip_over(text, end, is_space);
    size_t least_spaces = out->name.len >= TABLE_NAME_COLUMNS ? 1 : 2;
    return end > name && out->value_at >= end + least_spaces && !out->is_indented;
}

bool variable_read_member(variable_head *out, str text, size_t at)
{
    text = near(text, at);
    size_t end = skip_name(text, at + 1);
    size_t close = skip_over(text, end, is_backslash);
    if (end == at + 1 || char_at(text, close) != text.ptr[at] || char_at(text, close + 1) != ':') {
        return false;
    }
    size_t value = skip_over(text, skip_over(text, close + 2, is_space), is_backslash);
    *out = (variable_head){FORM_MEMBER, str_slice(text, at + 1, end), value, false};
    return is_string_quote(char_at(text, value));
}

/* The rest of a line, which in a string ends with the string at the latest. */
static variable_value read_to_break(str text, size_t start, size_t depth, char enclosing, bool stops_at_escape)
{
    size_t at = start;
    for (; is_in_line(char_at(text, at)); at++) {
        char c = text.ptr[at];
        bool may_end = c == enclosing || (stops_at_escape && (c == 'n' || c == 'r'));
        if (depth > 0 && may_end && variable_depth_at(text, at) == depth) {
            size_t end = max_size(start, at - depth + (c == enclosing));
            return (variable_value){start, end, end, c == enclosing};
        }
    }
    return (variable_value){start, at, at, depth > 0};
}

/* Reads on to the line that ends in the closing quote, unless another variable opens one first. */
static variable_value read_quoted_lines(str text, variable_value line, size_t open, size_t depth, char enclosing)
{
    char quote = text.ptr[open];
    const char opening[] = {'=', quote, '\0'};
    for (variable_value last = line; last.stop - open < MAX_QUOTED_BYTES;) {
        str bytes = str_slice(text, last.start, last.end);
        if (last.end > open + 1 && char_at(bytes, bytes.len - 1) == quote) {
            bool opens_another = last.start > open && (text_contains(bytes, opening) || text_contains(bytes, "=\\"));
            last.start = open + 1;
            last.end = skip_back(text, last.end - 1, min_size(open - line.start, last.end - open - 2), is_backslash);
            return opens_another ? line : last;
        }
        size_t next = skip_break(text, last.stop, depth);
        if (next == last.stop || (last.start > open && memchr(bytes.ptr, '=', bytes.len) != NULL &&
                                  memchr(bytes.ptr, quote, bytes.len) != NULL)) {
            break;
        }
        last = read_to_break(text, next, depth, enclosing, true);
    }
    return line;
}

variable_value variable_read_value(const variable_head *head, str text, size_t depth, char enclosing)
{
    size_t at = head->value_at;
    if (head->form == FORM_MEMBER) {
        size_t inner = variable_depth_at(text, at);
        variable_value value = read_to_break(text, at + 1, inner, text.ptr[at], false);
        return (variable_value){value.start, value.end, min_size(value.end + inner, text.len), false};
    }
    variable_value line = read_to_break(text, at, depth, enclosing, true);
    line.end = skip_back(text, line.end, line.end - line.start, is_blank);
    size_t open = skip_over(text, at, is_backslash);
    bool is_quoted = open < line.end && is_string_quote(text.ptr[open]);
    return is_quoted ? read_quoted_lines(text, line, open, depth, enclosing) : line;
}
