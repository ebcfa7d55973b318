/* What every unit test includes: cmocka, assertions on statuses, and seeded random numbers. */
#ifndef SCRIM_TESTS_UNIT_H
#define SCRIM_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/str.h"

/* The error that calls under test fill. */
__attribute__((unused)) static scrim_error err;

#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        if ((call) != SCRIM_OK) {                                                                                      \
            fail_msg("%s: %s", #call, err.message);                                                                    \
            __builtin_unreachable();                                                                                   \
        }                                                                                                              \
    } while (0)

/* The call fails with that status, and its message holds `words`. */
#define assert_fails(call, status, words)                                                                              \
    do {                                                                                                               \
        assert_int_equal((call), (status));                                                                            \
        if (strstr(err.message, (words)) == NULL) {                                                                    \
            fail_msg("\"%s\" is not in \"%s\"", (words), err.message);                                                 \
        }                                                                                                              \
    } while (0)

static inline void assert_str_equal(str actual, str expected)
{
    if (!str_equal(actual, expected)) {
        fail_msg("\"%.*s\" is not \"%.*s\"", (int)actual.len, actual.ptr, (int)expected.len, expected.ptr);
    }
}

static inline uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

/* From -1 to 1. */
static inline float random_signed(uint64_t *seed)
{
    return (float)random_below(seed, 1U << 24) / (float)(1U << 23) - 1.0F;
}

#endif
