/* Steps through UTF-8 that is known to be valid. */
#ifndef SCRIM_BASE_UTF8_H
#define SCRIM_BASE_UTF8_H

#include "base/str.h"

#include <stdint.h>
#include <utf8proc.h>

static inline bool utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The character that starts at `*at`, which moves past it. `*at` must be below text.len. */
static inline int32_t utf8_next(str text, size_t *at)
{
    int32_t c = (unsigned char)text.ptr[*at];
    if (c < 0x80) {
        *at += 1;
        return c;
    }
    utf8proc_ssize_t n = utf8proc_iterate((const uint8_t *)text.ptr + *at, (utf8proc_ssize_t)(text.len - *at), &c);
    *at += n > 0 ? (size_t)n : 1;
    return c;
}

/* The character that ends at `*at`, which moves to its start. `*at` must be above 0. */
static inline int32_t utf8_previous(str text, size_t *at)
{
    do {
        *at -= 1;
    } while (*at > 0 && utf8_is_continuation(text.ptr[*at]));
    size_t start = *at;
    return utf8_next(text, &start);
}

static inline bool is_combining_mark(int32_t c)
{
    utf8proc_category_t category = utf8proc_category(c);
    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

static inline size_t utf8_count(str text)
{
    size_t n = 0;
    for (size_t i = 0; i < text.len; i++) {
        n += !utf8_is_continuation(text.ptr[i]);
    }
    return n;
}

#endif
