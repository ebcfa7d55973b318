#include "rules/unquoted.h"

#include "base/utf8.h"
#include "rules/chars.h"
#include "rules/literal.h"
#include "rules/quoted.h"
#include "rules/words.h"

enum { MAX_MARGIN_BYTES = 80, MAX_NAME_BYTES = 32, MAX_LINE_BYTES = 200 };

/* Indentation, the marks of lists, diffs and comments, line numbers, and the quotes of a name. */
static bool is_margin(char c)
{
    return is_blank(c) || is_digit(c) || is_one_of(c, "-+#>*\"'") || !is_ascii(c);
}

static bool starts_line(str text, size_t at)
{
    size_t start = skip_back(text, at, MAX_MARGIN_BYTES, is_margin);
    size_t word = skip_back(text, start, strlen("export"), is_letter);
    if (list_has("export|set|env|arg", str_slice(text, word, start))) {
        start = skip_back(text, word, MAX_MARGIN_BYTES, is_margin);
    }
    return is_line_end(char_at(text, start - 1)) || escaped_space_at(text, start - 2);
}

setting unquoted_setting(str text, size_t name_start, size_t name_end, size_t value)
{
    bool capitals = count_chars(str_slice(text, name_start, name_end), is_lower) == 0;
    bool tight = value == name_end + 1 && text.ptr[name_end] == '=';
    char before = char_at(text, name_start - 1);
    if (!starts_line(text, name_start) || text.ptr[name_start] == '-' || is_quote(before)) {
        bool argument = before == '(' || (before == ' ' && char_at(text, name_start - 2) == ',');
        return tight && (capitals || !argument) ? SETTING_WORD : SETTING_CODE;
    }
    if (tight && (capitals || !is_blank(before))) {
        return SETTING_ENV;
    }
    bool member = text_has_at(text, name_start, "self.") || text_has_at(text, name_start, "this.");
    bool in_block = is_blank(before) && text.ptr[skip_over(text, name_end, is_blank)] != ':';
    return member || in_block ? SETTING_CODE : SETTING_CONFIG;
}

static bool is_name_char(char c)
{
    return is_identifier(c) || c == '-' || c == '.';
}

/* &user=, or ;User Id= in a connection string. */
static bool next_pair_at(str text, size_t at)
{
    if (!is_one_of(text.ptr[at], "&;,") || !is_letter(char_at(text, at + 1))) {
        return false;
    }
    str near = str_slice(text, 0, min_size(text.len, at + MAX_NAME_BYTES));
    size_t end = skip_over(near, at + 1, is_name_char);
    if (text.ptr[at] == ';' && char_at(near, end) == ' ' && is_letter(char_at(near, end + 1))) {
        end = skip_over(near, end + 1, is_letter);
    }
    return char_at(near, end) == '=' && is_visible(char_at(text, end + 1)) && char_at(text, end + 1) != '=';
}

static size_t word_end(str text, size_t start, setting where, char enclosing)
{
    bool in_line = where == SETTING_WORD || where == SETTING_CODE;
    size_t at = start;
    while (is_visible(char_at(text, at))) {
        size_t next = at;
        int32_t c = utf8_next(text, &next);
        bool string_ends =
            enclosing != '\0' && (escaped_space_at(text, at) || (c == enclosing && text.ptr[at - 1] != '\\'));
        bool sentence_goes_on = is_unspaced_script(c) && is_ascii(text.ptr[start]) && where != SETTING_ENV;
        if (string_ends || sentence_goes_on || (in_line && (next_pair_at(text, at) || text_has_at(text, at, "</")))) {
            break;
        }
        at = next;
    }
    return at;
}

/* Punctuation at the end belongs to the surroundings, bar a bracket that the value itself opened. */
static size_t without_closers(str text, size_t start, size_t end)
{
    static const char pairs[] = "()[]{}<>";
    for (size_t n = 0; n < 8 && end > start; n++, end--) {
        const char *pair = strchr(pairs, text.ptr[end - 1]);
        bool stray = pair != NULL && (pair - pairs) % 2 == 1 && memchr(text.ptr + start, pair[-1], end - start) == NULL;
        if (!stray && !is_one_of(text.ptr[end - 1], ",;:.\\\"'`")) {
            break;
        }
    }
    return end;
}

/* The end of the words that follow on the line, up to a comment; or `end`, if they are a command or a sentence. */
static size_t passphrase_end(str text, size_t end, char enclosing)
{
    size_t last = end;
    for (size_t at = skip_over(text, end, is_blank); at > last && is_visible(char_at(text, at));) {
        if (is_one_of(text.ptr[at], "#;") || text_has_at(text, at, "//")) {
            break;
        }
        size_t stop = word_end(text, at, SETTING_ENV, enclosing);
        str word = str_slice(text, at, stop);
        if (stop - end > MAX_LINE_BYTES || is_one_of(text.ptr[at], "-./$\\&|(<>") || text_contains(word, "=")) {
            return end;
        }
        last = word.len > 0 ? stop : last;
        at = word.len > 0 ? skip_over(text, stop, is_blank) : last;
    }
    return last;
}

static bool is_word_char(char c)
{
    return is_letter(c) || is_one_of(c, "_-'/?!*&@") || !is_ascii(c);
}

/* A variable or a word of a sentence, as far as its form tells: pw, new_value, value2. */
static bool is_word(str value)
{
    size_t end = skip_over(value, 0, is_word_char);
    bool marks_inside = value.len > 2 && skip_over(value, 1, is_identifier) + 1 < value.len &&
                        (text_contains(value, "@") || text_contains(value, "!") || text_contains(value, "&"));
    return end + (is_digit(char_at(value, end)) && end < 4) == value.len && !marks_inside &&
           !literal_is_random(value, 12);
}

static bool names_a_secret(str value)
{
    words w = words_of(value);
    return words_contain(&w, "pass|pwd| pw |secret|token|key|cred| value | str | string | hash| arg");
}

/* In a setting that may be code, a word is a value only when the line looks like nothing but configuration. */
static bool is_config_word(str value, str line, bool capitals)
{
    size_t end = skip_back(line, line.len, line.len, is_blank);
    bool statement = is_one_of(char_at(line, end - 1), ",;{(:.\\") || text_contains(line, " = ");
    bool tagged = is_one_of(value.ptr[0], "!*&@");
    return !statement && !tagged && !literal_is_prose(line) && (capitals || !names_a_secret(value));
}

static bool follows_capitals(str text, size_t at)
{
    size_t end = skip_back(text, at, MAX_NAME_BYTES, is_blank);
    return char_at(text, end - 1) == ':' && is_upper(char_at(text, end - 2));
}

bool unquoted_read(candidate *c, size_t at, setting where)
{
    str text = c->text;
    char enclosing = quoted_enclosing(text, at);
    size_t end = word_end(text, at, where, enclosing);
    str line =
        str_slice(text, at, skip_over(str_slice(text, 0, min_size(text.len, at + MAX_LINE_BYTES)), at, is_in_line));
    str value = str_slice(text, at, without_closers(text, at, end));
    if (value.len == 0 || literal_template_bytes(line) >= value.len || literal_is_keyword(value) ||
        (where != SETTING_ENV && literal_is_expression(line))) {
        return false;
    }
    c->start = at;
    c->end = at + value.len;
    if (where == SETTING_WORD || where == SETTING_CODE) {
        return where == SETTING_WORD ? !(is_word(value) && is_one_of(char_at(text, c->end), ",)")) : !is_word(value);
    }
    if (where == SETTING_CONFIG && is_word(value) && !is_config_word(value, line, follows_capitals(text, at))) {
        return false;
    }
    size_t last = passphrase_end(text, end, enclosing);
    c->end = where == SETTING_CONFIG && literal_is_prose(str_slice(text, end, last)) ? end : last;
    return true;
}
