/* Findings shown in their text, each in braces. */
#ifndef SCRIM_TESTS_DETECT_MARKED_H
#define SCRIM_TESTS_DETECT_MARKED_H

#include "unit.h"

#include "base/buf.h"

static inline void assert_marked(str text, const buf *findings, const char *expected)
{
    CLEANUP(buf_free) buf shown = {0};
    size_t done = 0;
    for (size_t i = 0; i < BUF_COUNT(findings, scrim_finding); i++) {
        const scrim_finding *f = &BUF_ITEMS(findings, scrim_finding)[i];
        assert_ok(buf_printf(&shown, &err, "%.*s{%.*s}", (int)(f->start - done), text.ptr + done,
                             (int)(f->end - f->start), text.ptr + f->start));
        done = f->end;
    }
    assert_ok(buf_append(&shown, str_slice(text, done, text.len), &err));
    assert_str_equal(buf_view(&shown), str_from(expected));
}

#endif
