/* The few macros that every module uses. */
#ifndef SCRIM_BASE_MACROS_H
#define SCRIM_BASE_MACROS_H

#include <stddef.h>

#define MUST_USE __attribute__((warn_unused_result))
#define CLEANUP(fn) __attribute__((cleanup(fn)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t div_up(size_t n, size_t step)
{
    return (n + step - 1) / step;
}

static inline size_t round_up(size_t n, size_t step)
{
    return div_up(n, step) * step;
}

#endif
