/* What the tokenizers' tests share. */
#ifndef SCRIM_TESTS_TOKENS_H
#define SCRIM_TESTS_TOKENS_H

#include "base/buf.h"
#include "tokenizer/token.h"
#include "unit.h"

/* `expected` gives each token as `id:text` or, with `text` NULL, as `id/layout`, and a `|` after each. */
static inline void assert_tokens(const buf *tokens, const char *text, const char *expected)
{
    CLEANUP(buf_free) buf shown = {0};
    for (size_t i = 0; i < BUF_COUNT(tokens, token); i++) {
        token t = BUF_ITEMS(tokens, token)[i];
        if (text != NULL) {
            assert_ok(buf_printf(&shown, &err, "%u:%.*s|", t.id, (int)(t.end - t.start), text + t.start));
        } else {
            assert_ok(buf_printf(&shown, &err, "%u/%u|", t.id, t.layout));
        }
    }
    assert_str_equal(buf_view(&shown), str_from(expected));
}

static inline void append_repeated(buf *text, const char *unit, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_ok(buf_append(text, str_from(unit), &err));
    }
}

/* The ranges run in order from the text's first byte to its last, without a hole. */
static inline void assert_covers(const buf *tokens, str text)
{
    size_t end = 0;
    for (size_t i = 0; i < BUF_COUNT(tokens, token); i++) {
        token t = BUF_ITEMS(tokens, token)[i];
        assert_true(t.start <= end && t.start < t.end && t.end >= end);
        end = t.end;
    }
    assert_int_equal(end, text.len);
}

#endif
