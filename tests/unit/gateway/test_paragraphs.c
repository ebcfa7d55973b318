#include "home.h"

#include "detect/detector.h"
#include "gateway/screen/paragraphs.h"

#define LETTER "Dear Odile Varnek,\n\nthe build is green again.\n\n"

static void a_paragraph_ends_after_its_blank_lines(void **state)
{
    (void)state;
    str text = STR("one\ntwo\r\n \r\n\n  three\n\n");
    assert_int_equal(paragraph_end(text, 0), 13);
    assert_int_equal(paragraph_end(text, 13), text.len);
}

static void a_long_paragraph_ends_at_a_line_a_word_or_a_character(void **state)
{
    (void)state;
    static const struct {
        const char *piece;
        size_t end;
    } texts[] = {{"a line\n", 1029}, {"word ", 4099}, {"x森", 6144}, {"xxx森x", 6145}};
    for (size_t i = 0; i < COUNT(texts); i++) {
        CLEANUP(buf_free) buf text = {0};
        while (text.len < 9000) {
            assert_ok(buf_append(&text, str_from(texts[i].piece), &err));
        }
        assert_int_equal(paragraph_end(buf_view(&text), 0), texts[i].end);
    }
}

/* Gives how many bytes the model had to read. */
static size_t read_letter(const scrim_options *options, str text, size_t name_at)
{
    scrim_detector *detector;
    paragraph_reader reader;
    paragraph_job job = {.text = text};
    assert_ok(scrim_detector_open(&detector, options, &err));
    assert_ok(paragraph_reader_init(&reader, &detector->model, past, &err));
    assert_ok(paragraphs_read(&reader, &job, 1, (client_watch){0}, &err));
    assert_int_equal(BUF_COUNT(&job.result.findings, scrim_finding), 1);
    const scrim_finding *name = BUF_ITEMS(&job.result.findings, scrim_finding);
    assert_int_equal(name->start, name_at);
    assert_str_equal(str_slice(text, name->start, name->end), STR("Odile Varnek"));
    assert_true(job.result.sensitivity > 0);
    buf_free(&job.result.findings);
    scrim_detector_close(detector);
    return reader.n_scanned_bytes;
}

static void a_paragraph_meets_one_model_once(void **state)
{
    (void)state;
    assert_int_equal(read_letter(NULL, STR(LETTER), 5), sizeof LETTER - 1);
    assert_int_equal(read_letter(NULL, STR(LETTER), 5), 0);
    assert_int_equal(read_letter(NULL, STR("Hello.\n\n" LETTER "Thanks."), 13), 15);
    scrim_options other = SCRIM_OPTIONS_INIT;
    other.window_tokens = 64;
    assert_int_equal(read_letter(&other, STR(LETTER), 5), sizeof LETTER - 1);
}

static bool has_hung_up(void *context)
{
    (void)context;
    return true;
}

static void a_scan_fails_once_its_client_is_gone(void **state)
{
    (void)state;
    scrim_detector *detector;
    paragraph_reader reader;
    paragraph_job job = {.text = STR(LETTER)};
    assert_ok(scrim_detector_open(&detector, NULL, &err));
    assert_ok(paragraph_reader_init(&reader, &detector->model, past, &err));
    assert_fails(paragraphs_read(&reader, &job, 1, (client_watch){.is_gone = has_hung_up}, &err), SCRIM_ERR_SCAN,
                 "hung up");
    scrim_detector_close(detector);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paragraph_ends_after_its_blank_lines),
        cmocka_unit_test(a_long_paragraph_ends_at_a_line_a_word_or_a_character),
        home_test(a_paragraph_meets_one_model_once),
        home_test(a_scan_fails_once_its_client_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
