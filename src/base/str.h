/* Borrowed bytes, with no terminating NUL. */
#ifndef SCRIM_BASE_STR_H
#define SCRIM_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} str;

#define STR(literal) ((str){"" literal, sizeof(literal) - 1})

static inline str str_from(const char *terminated)
{
    return (str){terminated, strlen(terminated)};
}

/* Bytes [start, end), which must lie within `s`. */
static inline str str_slice(str s, size_t start, size_t end)
{
    return (str){s.ptr + start, end - start};
}

static inline bool str_equal(str a, str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_starts_with(str s, str prefix)
{
    return s.len >= prefix.len && str_equal((str){s.ptr, prefix.len}, prefix);
}

#endif
