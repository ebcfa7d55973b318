/* Credentials that a protocol or a well-known command puts in a fixed place. */
#include "rules/chars.h"
#include "rules/literal.h"
#include "rules/url.h"
#include "rules/words.h"

/* Not the "password" of user:password@host in a manual. */
static bool password_valid(candidate *c)
{
    str password = candidate_value(c);
    return !literal_is_stand_in(password) && !list_has("password|passwd|pass|pwd|token", password);
}

static bool url_password_valid(candidate *c)
{
    return url_find_password(c) && password_valid(c);
}

static bool is_token_word_char(char c)
{
    return is_letter(c) || c == '_' || c == '.';
}

static bool is_sentence_end(char c)
{
    return c == '.' || c == ':';
}

static str trimmed_token(candidate *c)
{
    c->end = skip_back(c->text, c->end, c->end - c->start, is_sentence_end);
    return candidate_value(c);
}

static bool header_valid(candidate *c)
{
    str value = trimmed_token(c);
    bool word = skip_over(value, 0, is_token_word_char) == value.len && !literal_is_random(value, 4);
    return !word && !literal_is_stand_in(value);
}

static bool bare_bearer_valid(candidate *c)
{
    return literal_is_random(trimmed_token(c), 16);
}

/* Up to the end of a shell word, with its quotes left out. */
#define QUOTED_WORD(before) "\"" before "\\K(?:[^\"\\\\\\r\\n]|\\\\.){1,200}+|'" before "\\K[^'\\r\\n]{1,200}+"
#define BARE_WORD "\\K(?![\"'-])[^\\s\"`]{1,200}+"
#define SHELL_WORD(before) "(?:" QUOTED_WORD(before) "|" before "(?:" QUOTED_WORD("") "|" BARE_WORD "))"
/* The arguments of one command, which a backslash may carry over lines. */
#define ARGUMENTS "(?:[^\\n|;&]|(?<=\\\\|\\\\\\r)\\n){0,240}?"

#define TOKEN "[\\w~+/=:|%.-]++"

#define COMMAND(name, programs, shape)                                                                                 \
    {                                                                                                                  \
        .kind = "command_password", .form = (name), .category = SCRIM_SECRET, .triggers = (programs),                  \
        .pattern = WORD_START shape, .valid = password_valid                                                           \
    }

static const rule rows[] = {
    {
        .kind = "url_password",
        .category = SCRIM_SECRET,
        .triggers = "://",
        .pattern = "://",
        .valid = url_password_valid,
    },
    {
        .kind = "authorization_header",
        .category = SCRIM_SECRET,
        .triggers = "authorization",
        .pattern = "(?i)authorization[\\\\\"'\\]]{0,4}+ {0,4}+(?:=>|[:=,]|(?<= ))[ \\t]{0,8}+[\\\\\"'`]{0,4}+"
                   "(?:(?:bearer|basic|token|api-?key|bot|ntlm|negotiate|ssws) {1,4}+|(?=[\\w+/.=-]{20}))\\K" TOKEN,
        .valid = header_valid,
    },
    {
        .kind = "authorization_header",
        .form = "unnamed",
        .category = SCRIM_SECRET,
        .triggers = "bearer |basic ",
        .pattern = WORD_START "(?:[Bb]earer|Basic) \\K" TOKEN,
        .valid = bare_bearer_valid,
    },
    COMMAND(NULL, "curl ", "curl" ARGUMENTS " (?:-u ?|--user[ =]|--proxy-user[ =])" SHELL_WORD("[^\\s:\"']{0,80}+:")),
    COMMAND("mysql", "mysql|mariadb", "(?:mysql|mariadb)" ARGUMENTS " -p" SHELL_WORD("")),
    COMMAND("option", "sshpass |docker login |redis-cli ",
            "(?:sshpass -p ?|docker login" ARGUMENTS " -p |redis-cli" ARGUMENTS " -a )" SHELL_WORD("")),
    COMMAND("sql", "identified ",
            "(?:IDENTIFIED (?:WITH \\w{1,40}+ )?BY |identified (?:with \\w{1,40}+ )?by (?='))(?:" QUOTED_WORD("") ")"),
};

const rule_table login_rules = {rows, COUNT(rows)};
