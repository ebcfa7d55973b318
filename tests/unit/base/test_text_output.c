#include "scratch.h"

#include "base/text_parts.h"

typedef struct {
    scrim_text *text;
    text_output *output;
    buf written;
    size_t n_writes;
    bool is_full;
} rig;

static scrim_status gather(void *context, const char *bytes, size_t len, scrim_error *error)
{
    rig *r = context;
    r->n_writes++;
    return r->is_full ? error_set(error, SCRIM_ERR_IO, "full") : buf_append(&r->written, (str){bytes, len}, error);
}

static scrim_status rig_open(rig *r, str input, const char *encoding)
{
    (void)unlink("a");
    write_at("a", 0, input);
    assert_ok(scrim_text_from_file(&r->text, "a", encoding, &err));
    return text_output_open(&r->output, (scrim_writer){gather, r}, r->text, &err);
}

static void rig_close(rig *r)
{
    text_output_close(&r->output);
    scrim_text_close(r->text);
    buf_free(&r->written);
}

static str long_text(void)
{
    static char bytes[3 * TEXT_BLOCK_BYTES + 5];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)('a' + i % 23);
    }
    return (str){bytes, sizeof bytes};
}

static void long_copy_leaves_in_large_pieces(void **state)
{
    (void)state;
    CLEANUP(rig_close) rig r = {0};
    str input = long_text();
    assert_ok(rig_open(&r, input, "utf-8"));
    assert_ok(text_output_copy(r.output, r.text, 3, input.len - 1, &err));
    assert_in_range(r.n_writes, 2, 3);
    assert_ok(text_output_finish(r.output, &err));
    assert_str_equal(buf_view(&r.written), str_slice(input, 3, input.len - 1));
}

static void bytes_come_back_though_characters_are_cut(void **state)
{
    (void)state;
    const struct {
        const char *encoding;
        str bytes;
    } samples[] = {
        {NULL, STR("\uFEFF森川\r\n")},
        {"CP1252", STR("\x80 caf\xE9")},
        {"UTF-16BE", STR("\xFE\xFF\0a\xD8\x3C\xDF\x89")},
        {"UTF-16LE", STR("a\0\xEE\x68")},
        {"ISO-2022-JP", STR("a\x1B$B?9@n\x1B(B")},
    };
    for (size_t i = 0; i < COUNT(samples); i++) {
        CLEANUP(rig_close) rig r = {0};
        assert_ok(rig_open(&r, samples[i].bytes, samples[i].encoding));
        for (size_t at = 0; at < text_len(r.text); at++) {
            assert_ok(text_output_copy(r.output, r.text, at, at + 1, &err));
        }
        assert_ok(text_output_finish(r.output, &err));
        assert_str_equal(buf_view(&r.written), samples[i].bytes);
    }
}

static void empty_output_has_no_byte_order_mark(void **state)
{
    (void)state;
    CLEANUP(rig_close) rig r = {0};
    assert_ok(rig_open(&r, STR(""), "UTF-16"));
    assert_ok(text_output_finish(r.output, &err));
    assert_int_equal(r.n_writes, 0);
}

static void text_that_would_not_come_back_is_refused(void **state)
{
    (void)state;
    CLEANUP(rig_close) rig unmarked = {0};
    CLEANUP(rig_close) rig twice_coded = {0};
    assert_fails(rig_open(&unmarked, STR("a\0"), "UTF-16"), SCRIM_ERR_TEXT, "UTF-16BE or UTF-16LE");
    assert_fails(rig_open(&twice_coded, STR("\x87\x90"), "CP932"), SCRIM_ERR_TEXT, "iconv -f CP932 -t UTF-8");
}

/* The yen sign is the worse case: iconv would write a backslash for it. */
static void value_without_a_form_writes_nothing(void **state)
{
    (void)state;
    const str values[] = {STR("🎉"), STR("¥")};
    for (size_t i = 0; i < COUNT(values); i++) {
        CLEANUP(rig_close) rig r = {0};
        assert_ok(rig_open(&r, long_text(), "CP932"));
        assert_ok(text_output_copy(r.output, r.text, 0, text_len(r.text), &err));
        assert_ok(text_output_write(r.output, values[i], &err));
        assert_fails(text_output_finish(r.output, &err), SCRIM_ERR_TEXT, "has no form in CP932");
        assert_int_equal(r.n_writes, 0);
    }
}

static void writers_error_stops_the_copy(void **state)
{
    (void)state;
    CLEANUP(rig_close) rig r = {.is_full = true};
    assert_ok(rig_open(&r, long_text(), NULL));
    assert_fails(text_output_copy(r.output, r.text, 0, text_len(r.text), &err), SCRIM_ERR_IO, "full");
    assert_int_equal(r.n_writes, 1);
}

static void closing_drops_what_was_not_handed_over(void **state)
{
    (void)state;
    CLEANUP(rig_close) rig r = {0};
    assert_ok(rig_open(&r, STR("a"), NULL));
    assert_ok(text_output_write(r.output, STR("half"), &err));
    text_output_close(&r.output);
    assert_null(r.output);
    assert_int_equal(r.n_writes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(long_copy_leaves_in_large_pieces),       scratch_test(bytes_come_back_though_characters_are_cut),
        scratch_test(empty_output_has_no_byte_order_mark),    scratch_test(text_that_would_not_come_back_is_refused),
        scratch_test(value_without_a_form_writes_nothing),    scratch_test(writers_error_stops_the_copy),
        scratch_test(closing_drops_what_was_not_handed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
