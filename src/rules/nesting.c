#include "rules/nesting.h"

#include "rules/chars.h"
#include "rules/quoted.h"

enum { MAX_BACKSLASHES = 64, MAX_LOOK_BACK_BYTES = 200 };

/* Each level doubles the backslashes that were there, so the lowest bit of their number is the level's own. */
size_t nesting_depth_of(str text, size_t at)
{
    size_t n = at - skip_back(text, at, MAX_BACKSLASHES, is_backslash) + is_quote(text.ptr[at]);
    return n & (~n + 1);
}

/* The least depth of the escaped line breaks in [start, end): a greater one may be a value's own backslash. */
static size_t break_depth(str text, size_t start, size_t end)
{
    size_t least = 0;
    for (size_t at = start; at < end; at++) {
        size_t depth = text.ptr[at] == 'n' ? nesting_depth_of(text, at) : 0;
        least = depth > 0 && (least == 0 || depth < least) ? depth : least;
    }
    return least;
}

/* The depth inside the last quote in [start, end) that opens a member's value, as in \"output\": \". */
static size_t opening_depth(str text, size_t start, size_t end)
{
    for (size_t at = end; at-- > start;) {
        size_t before = skip_back(text, skip_back(text, at, MAX_BACKSLASHES, is_backslash), 1, is_blank);
        if (text.ptr[at] == '"') {
            return char_at(text, before - 1) == ':' ? nesting_depth_of(text, at) : 1;
        }
    }
    return 1;
}

nesting nesting_at(str text, size_t at)
{
    size_t start = skip_back(text, at, MAX_LOOK_BACK_BYTES, is_in_line);
    size_t depth = break_depth(text, start, at);
    char quote = quoted_enclosing(text, at);
    /* On a long line the opening quote is out of sight. */
    if (depth > 0 && at - start == MAX_LOOK_BACK_BYTES) {
        return (nesting){depth, '"'};
    }
    if (quote == '\0') {
        return (nesting){0};
    }
    return (nesting){depth > 0 ? depth : opening_depth(text, start, at), quote};
}

bool nesting_breaks_at(nesting n, str text, size_t at)
{
    if (n.depth == 0) {
        return false;
    }
    size_t mark = skip_over(str_slice(text, 0, min_size(text.len, at + n.depth)), at, is_backslash);
    char c = char_at(text, mark);
    if (c == n.quote) {
        char next = char_at(text, mark + 1);
        bool code_follows = !is_visible(next) || is_one_of(next, ",;)]}>\\\"'`.+|&");
        return nesting_depth_of(text, mark) == mark - at + 1 && mark - at < n.depth && code_follows;
    }
    return mark > at && is_one_of(c, "nrt") && nesting_depth_of(text, mark) == mark - at;
}
