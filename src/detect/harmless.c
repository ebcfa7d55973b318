#include "detect/harmless.h"

#include "rules/chars.h"
#include "rules/words.h"

enum { MAX_PATH_BYTES = 512, NEAR_BYTES = 2048, LABEL_BYTES = 24 };

/* The everyday words of programs and prompts. None is a common name of a person or a place. */
static const char code_words[] =
    "boolean|bool|string|str|number|int|integer|float|double|void|null|none|nil|undefined|true|false|object|array|any|"
    "unknown|char|byte|bytes|uuid|enum|struct|const|class|function|async|await|promise|optional|required|default|"
    "args|arguments|param|params|parameters|returns|raise|raises|yield|yields|throws|example|examples|note|notes|todo|"
    "warning|error|errors|usage|summary|description|tone|format|style|instructions|context|environment|system|"
    "assistant|agent|agents|user|users|role|roles|multi|task|tasks|list|item|items|tool|tools|call|calls|result|"
    "results|"
    "input|output|message|messages|reminder|command|file|files|folder|directory|path|name|type|value|content|text|"
    "data|config|settings|options|status|state|mode|model|plan|step|steps|request|response|session|workspace|project|"
    "current|total|count|index|size|length|limit|timeout|risk|assessment|report|review|application|json|xml|html|yaml|"
    "http|api|url|id|root|admin|localhost|stdin|stdout|stderr|login|username|password|email|test|tests|build|debug";

/* Names too, so they are harmless only among the words above. */
static const char doubtful_words[] = "max|min|page|read|long|short|key|case|link|main|new|old|to|of|by";

static const char product_words[] = "code|opus|sonnet|haiku|desktop|agent|sdk|api|model|models";

static const char root_folders[] = "home|Users|root|tmp|var|private|etc|usr|opt|srv|mnt|media|Volumes|Library|"
                                   "Applications|bin|sbin|lib|run|proc|sys|dev|nix|snap|work|workspace|workspaces";

static bool is_path_char(char c)
{
    return is_visible(c) && !is_one_of(c, "\"'`<>()[]{}=,;|?");
}

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool starts_file_path(str text, size_t at)
{
    size_t folder_end = skip_over(str_slice(text, 0, min_size(text.len, at + LABEL_BYTES)), at + 1, is_letter);
    if (text.ptr[at] == '/') {
        return char_at(text, folder_end) == '/' && list_has(root_folders, str_slice(text, at + 1, folder_end));
    }
    bool has_drive = is_letter(text.ptr[at]) && text_has_at(text, at + 1, ":\\");
    return has_drive || text_has_at(text, at, "~/") || text_has_at(text, at, "./") || text_has_at(text, at, "../");
}

/* In a string, \n ends a path as a line break does. */
static bool is_in_file_path(const scrim_finding *f, str text)
{
    size_t start = skip_back(text, f->start, MAX_PATH_BYTES, is_path_char);
    bool in_path = false;
    for (size_t at = start; at < f->end; at++) {
        if (!is_path_char(text.ptr[at]) ||
            (at > f->start && escaped_space_at(text, at) && text.ptr[start + 1] != ':')) {
            return false;
        }
        bool follows_break = at >= start + 2 && escaped_space_at(text, at - 2) && text.ptr[start + 1] != ':';
        if (at <= f->start && (at == start || follows_break)) {
            start = at;
            in_path = starts_file_path(text, at);
        }
    }
    return in_path;
}

/* A person's name, an address to write to and a login are private in a path too. */
static bool is_part_of_path(const scrim_finding *f, str text)
{
    bool is_login = f->category == SCRIM_OTHER && count_chars(str_slice(text, f->start, f->end), is_separator) == 0;
    return f->category != SCRIM_PERSON && f->category != SCRIM_EMAIL && !is_login && is_in_file_path(f, text);
}

static bool is_between_words(char c)
{
    return is_ascii(c) && !is_alnum(c);
}

static bool is_in_word(char c)
{
    return !is_between_words(c);
}

/* Whether `value` has a word of `wanted`, and besides only words of `allowed` and, `with_numbers`, numbers. */
static bool is_made_of(str value, const char *wanted, const char *allowed, bool with_numbers)
{
    bool has_wanted = false;
    for (size_t at = skip_over(value, 0, is_between_words); at < value.len;) {
        str word = str_slice(value, at, skip_over(value, at, is_in_word));
        bool is_wanted = list_has(wanted, word);
        if (!is_wanted && !list_has(allowed, word) && !(with_numbers && count_chars(word, is_digit) == word.len)) {
            return false;
        }
        has_wanted = has_wanted || is_wanted;
        at = skip_over(value, at + word.len, is_between_words);
    }
    return has_wanted;
}

/* Any word may be a password, and any name a host's. */
static bool is_code_words(const scrim_finding *f, str text)
{
    str value = str_slice(text, f->start, f->end);
    if (f->category == SCRIM_ADDRESS) {
        return is_made_of(value, "min|max|default|defaults|limit|timeout", "to", true);
    }
    bool is_name = f->category == SCRIM_PERSON || f->category == SCRIM_OTHER;
    return is_name && is_made_of(value, code_words, doubtful_words, false);
}

static str surroundings(const scrim_finding *f, str text)
{
    return str_slice(text, f->start - min_size(f->start, NEAR_BYTES), min_size(text.len, f->end + NEAR_BYTES));
}

/* An opening tag alone is not enough: a chat log writes <nickname> the same way. */
static bool is_tag_name(const scrim_finding *f, str text)
{
    if (text_has_at(text, f->start - 2, "</")) {
        return char_at(text, f->end) == '>';
    }
    if (char_at(text, f->start - 1) != '<' || f->category != SCRIM_OTHER) {
        return false;
    }
    str near = surroundings(f, text);
    str name = str_slice(text, f->start, f->end);
    for (size_t at = 0; at < near.len; at++) {
        if (near.ptr[at] == '<' && char_at(near, at + 1) == '/' &&
            str_starts_with(str_slice(near, at + 2, near.len), name)) {
            return true;
        }
    }
    return false;
}

/* Claude is a person's name too, unless the product is spoken of. */
static bool is_assistant_name(const scrim_finding *f, str text)
{
    str value = str_slice(text, f->start, f->end);
    /* A tool's schema lists the models by these names alone. */
    if (is_lower(value.ptr[0]) && list_has("opus|sonnet|haiku", value)) {
        return true;
    }
    if (!is_made_of(value, "claude", product_words, true)) {
        return false;
    }
    str near = surroundings(f, text);
    return value.len > strlen("claude") || text_contains(near, "Claude Code") || text_contains(near, "Anthropic") ||
           text_contains(near, "Claude model") || text_contains(near, "claude-");
}

/* Agents tell the model the date. */
static bool is_todays_date(const scrim_finding *f, str text)
{
    if (f->category != SCRIM_DATE) {
        return false;
    }
    words label = words_of(str_slice(text, f->start - min_size(f->start, LABEL_BYTES), f->start));
    return words_end_with(&label,
                          " today s date | today s date is | current date | current date is | cutoff | cutoff is ");
}

/* git@host names a service. */
static bool is_git_remote(const scrim_finding *f, str text)
{
    str value = str_slice(text, f->start, f->end);
    return str_starts_with(value, STR("git@")) && char_at(text, f->end) == ':' && !text_contains(value, ":");
}

bool span_is_harmless(const scrim_finding *f, str text)
{
    static bool (*const tests[])(const scrim_finding *, str) = {
        is_part_of_path, is_code_words, is_tag_name, is_assistant_name, is_todays_date, is_git_remote,
    };
    for (size_t i = 0; i < COUNT(tests); i++) {
        if (tests[i](f, text)) {
            return true;
        }
    }
    return false;
}
