#include "rules/url.h"

#include "rules/chars.h"

enum { MAX_USER_BYTES = 256, MAX_LOGIN_BYTES = 4096 };

static bool is_user_char(char c)
{
    return is_visible(c) && c != ':' && c != '/' && c != '?' && c != '#' && c != '"';
}

static bool is_host_char(char c)
{
    return is_identifier(c) || is_one_of(c, ".-:[]");
}

/* Whether what follows the first colon is a port, or the rest of an IPv6 host. */
static bool continues_host(str text, size_t user, size_t after_colon)
{
    size_t end = skip_over(text, after_colon, is_digit);
    bool port = end - after_colon >= 2 && end - after_colon <= 5 && is_one_of(char_at(text, end), "/?,;\"'\\)<");
    bool template_port = is_one_of(char_at(text, after_colon), "${%") &&
                         text_contains(str_slice(text, after_colon, min_size(text.len, after_colon + 16)), "}/");
    bool ipv6 = char_at(text, user) == '[' && !is_upper(char_at(text, user + 1));
    return port || template_port || ipv6;
}

/* Whether a host that nothing else could be, with a dot or a port, starts at `at` and ends the authority. */
static bool is_sure_host(str text, size_t at)
{
    size_t end = skip_over(text, at, is_host_char);
    str host = str_slice(text, at, end);
    return is_one_of(char_at(text, end), "/?,;") &&
           (text_contains(host, ".") || text_contains(host, ":") || str_equal(host, STR("localhost")));
}

/* The last @ before the host, or 0. */
static size_t find_at_sign(str text, size_t start)
{
    size_t found = 0;
    for (size_t at = start; is_visible(char_at(text, at)); at++) {
        char c = text.ptr[at];
        bool string_ends = is_quote(c) && is_one_of(char_at(text, at + 1), ",;)]}>");
        if (string_ends || (c == ':' && text_has_at(text, at, "://")) || (found != 0 && escaped_space_at(text, at))) {
            break;
        }
        if (c == '@') {
            found = at;
            if (is_sure_host(text, at + 1)) {
                break;
            }
        }
    }
    return found;
}

bool url_find_password(candidate *c)
{
    size_t user = c->end;
    str near = str_slice(c->text, 0, min_size(c->text.len, user + MAX_LOGIN_BYTES));
    size_t colon = skip_over(near, user, is_user_char);
    if (char_at(near, colon) != ':' || colon - user > MAX_USER_BYTES || continues_host(near, user, colon + 1)) {
        return false;
    }
    c->start = colon + 1;
    c->end = find_at_sign(near, c->start);
    return c->end != 0;
}

bool url_password_ends_at(str text, size_t at)
{
    size_t limit = at - min_size(at, MAX_USER_BYTES);
    for (size_t i = at; i > limit && is_visible(text.ptr[i - 1]); i--) {
        if (text.ptr[i - 1] == ':' && text_has_at(text, i, "//")) {
            candidate login = {text, i - 1, i + 2};
            return url_find_password(&login) && at >= login.start && at <= login.end;
        }
    }
    return false;
}
