/* Findings at random places, for the tests of properties. */
#ifndef SCRIM_TESTS_MASK_RANDOM_FINDINGS_H
#define SCRIM_TESTS_MASK_RANDOM_FINDINGS_H

#include "base/utf8.h"
#include "detect/result.h"
#include "unit.h"

static inline size_t step_forward(str text, size_t at, size_t n_bytes)
{
    at = min_size(at + n_bytes, text.len);
    while (at < text.len && utf8_is_continuation(text.ptr[at])) {
        at++;
    }
    return at;
}

static inline scrim_result random_findings(str text, uint32_t max_gap_bytes, uint64_t *seed)
{
    scrim_result result = {.text_bytes = text.len};
    for (size_t at = 0; (at = step_forward(text, at, random_below(seed, max_gap_bytes))) < text.len;) {
        scrim_finding f = {.start = at, .category = random_below(seed, 2) ? SCRIM_PERSON : SCRIM_OTHER};
        at = f.end = step_forward(text, at, 1 + random_below(seed, 12));
        assert_ok(BUF_PUSH(&result.findings, f, &err));
    }
    return result;
}

#endif
