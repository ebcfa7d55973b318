#include "unit.h"

#include "model/gguf.h"

#include <stdlib.h>

/* Three settings, and one Q8_0 tensor of 2 x 32 whose scales are 0.5 and -2. */
static const char sample[] = "GGUF\3\0\0\0\1\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
                             "\1\0\0\0\0\0\0\0n\5\0\0\0\xF9\xFF\xFF\xFF"
                             "\1\0\0\0\0\0\0\0l\x09\0\0\0\x08\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0hi"
                             "\1\0\0\0\0\0\0\0r\6\0\0\0\0\0\xC0\x3F"
                             "\1\0\0\0\0\0\0\0w\2\0\0\0\x20\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0"
                             "--------------------------"
                             "\0\x38............................../0"
                             "\0\xC0\x80..............................\x7F";

enum { SAMPLE_BYTES = sizeof sample - 1 };

/* From a copy of the exact size, so that the sanitizer sees any read past the end. */
static scrim_status read_every_value(const char *bytes, size_t len)
{
    char *copy = memcpy(malloc(max_size(len, 1)), bytes, len);
    CLEANUP(gguf_close) gguf file = {0};
    scrim_status status = gguf_open(&file, (str){copy, len}, "m", &err);
    tensor t = status == SCRIM_OK ? gguf_tensor(&file, "w") : (tensor){0};
    float row[SAMPLE_BYTES];
    for (size_t i = 0; i < t.n_rows && t.n_columns > 0; i++) {
        tensor_row(row, t, i);
    }
    free(copy);
    return status;
}

static void settings_and_tensors_are_read(void **state)
{
    (void)state;
    CLEANUP(gguf_close) gguf file = {0};
    assert_ok(gguf_open(&file, (str){sample, SAMPLE_BYTES}, "m", &err));
    assert_true(json_integer_value(json_object_get(file.settings, "n")) < 0);
    assert_true(json_real_value(json_object_get(file.settings, "r")) == 1.5);
    assert_null(gguf_tensor(&file, "x").data);
    float row[Q8_0_BLOCK];
    tensor_row(row, gguf_tensor(&file, "w"), 0);
    assert_true(row[0] == 23 && row[31] == 24);
    tensor_row(row, gguf_tensor(&file, "w"), 1);
    assert_true(row[0] == 256 && row[31] == -254);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    for (size_t len = 0; len < SAMPLE_BYTES; len++) {
        assert_fails(read_every_value(sample, len), SCRIM_ERR_MODEL, "cut short");
    }
}

static void damage_never_leads_outside_the_file(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t n_refused = 0;
    for (int round = 0; round < 20000; round++) {
        char bytes[SAMPLE_BYTES];
        memcpy(bytes, sample, sizeof bytes);
        for (int i = 0; i <= round % 3; i++) {
            bytes[random_below(&seed, SAMPLE_BYTES)] = (char)random_below(&seed, round % 2 == 0 ? 14 : 256);
        }
        n_refused += read_every_value(bytes, sizeof bytes) != SCRIM_OK;
    }
    assert_in_range(n_refused, 5000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_and_tensors_are_read),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(damage_never_leads_outside_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
