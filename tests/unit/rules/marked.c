#include "rules/marked.h"

#include "rules/chars.h"
#include "unit.h"

#include <stdlib.h>

#define CAPITALS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define LETTERS_AND_DIGITS CAPITALS_AND_DIGITS "abcdefghijklmnopqrstuvwxyz"

static void generate(buf *out, char type, size_t count, uint64_t *seed)
{
    str alphabet = type == 'h'   ? STR("0123456789abcdef")
                   : type == 'u' ? STR(CAPITALS_AND_DIGITS)
                   : type == 'b' ? STR(LETTERS_AND_DIGITS "+/")
                                 : STR(LETTERS_AND_DIGITS);
    for (size_t i = 0; i < count; i++) {
        char c = alphabet.ptr[random_below(seed, (uint32_t)alphabet.len)];
        assert_ok(BUF_PUSH(out, c, &err));
    }
}

void marked_expand(buf *out, const char *marked, bool keep_marks)
{
    uint64_t seed = 7;
    str text = str_from(marked);
    for (size_t at = 0; at < text.len;) {
        if (text_has_at(text, at, "‹")) {
            char *end;
            at += strlen("‹");
            generate(out, marked[at], strtoul(marked + at + 1, &end, 10), &seed);
            at = (size_t)(end - marked) + strlen("›");
        } else if (!keep_marks && (text_has_at(text, at, "«") || text_has_at(text, at, "»"))) {
            at += strlen("«");
        } else {
            assert_ok(BUF_PUSH(out, marked[at], &err));
            at++;
        }
    }
}

/* Marks the findings, and names each that is not of the expected kind. */
static void mark(buf *out, str text, const buf *findings, const char *kind)
{
    size_t at = 0;
    for (size_t i = 0; i < BUF_COUNT(findings, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(findings, scrim_finding)[i];
        assert_true(at <= f.start && f.start < f.end && f.end <= text.len);
        assert_ok(buf_append(out, str_slice(text, at, f.start), &err));
        assert_ok(buf_printf(out, &err, "«%.*s»%s", (int)(f.end - f.start), text.ptr + f.start,
                             kind != NULL && strcmp(kind, f.kind) != 0 ? f.kind : ""));
        at = f.end;
    }
    assert_ok(buf_append(out, str_slice(text, at, text.len), &err));
}

bool marked_agrees(rules *r, const char *marked, const char *kind)
{
    CLEANUP(buf_free) buf text = {0};
    CLEANUP(buf_free) buf expected = {0};
    CLEANUP(buf_free) buf actual = {0};
    CLEANUP(buf_free) buf findings = {0};
    marked_expand(&text, marked, false);
    marked_expand(&expected, marked, true);
    assert_ok(rules_scan(r, &findings, buf_view(&text), &err));
    mark(&actual, buf_view(&text), &findings, kind);
    bool same = str_equal(buf_view(&actual), buf_view(&expected));
    if (!same) {
        print_error("expected: %.*s\n", (int)expected.len, buf_view(&expected).ptr);
        print_error("   found: %.*s\n", (int)actual.len, buf_view(&actual).ptr);
    }
    return same;
}

int rules_set_up(void **state)
{
    rules *r = NULL;
    assert_ok(rules_open(&r, &err));
    *state = r;
    return 0;
}

int rules_tear_down(void **state)
{
    rules_close(*state);
    return 0;
}
