#include "wire/elements.h"

static void read_inside(element_splitter *s, char c)
{
    if (s->in_string) {
        s->in_string = s->after_backslash || c != '"';
        s->after_backslash = !s->after_backslash && c == '\\';
        return;
    }
    s->in_string = c == '"';
    s->depth += c == '{';
    s->depth -= c == '}';
}

static bool may_follow(char last_mark, char c)
{
    switch (c) {
    case '[':
        return last_mark == '\0';
    case '{':
        return last_mark == '[' || last_mark == ',';
    case ',':
        return last_mark == '}';
    case ']':
        return last_mark == '[' || last_mark == '}';
    default:
        return false;
    }
}

scrim_status element_split(element_splitter *s, element *out, str bytes, scrim_error *err)
{
    *out = (element){STR(""), STR("")};
    while (s->at < bytes.len) {
        char c = bytes.ptr[s->at++];
        if (s->depth > 0) {
            read_inside(s, c);
        } else if (may_follow(s->last_mark, c)) {
            s->last_mark = c;
            s->depth = c == '{';
            s->start = s->at - 1;
        } else if (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
            return error_set(err, SCRIM_ERR_TEXT, "the provider's reply is not a JSON array of objects");
        }
        if (s->depth == 0 && (c == '}' || s->last_mark == ']')) {
            size_t start = c == '}' ? s->start : s->at;
            *out = (element){str_slice(bytes, 0, start), str_slice(bytes, start, s->at)};
            s->last_mark = c == '}' ? '}' : ']';
            s->at = 0;
            break;
        }
    }
    return SCRIM_OK;
}
