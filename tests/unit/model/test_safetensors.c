#include "unit.h"

#include "base/buf.h"
#include "model/safetensors.h"

#include <stdlib.h>

#define ENTRY(dtype, shape, offsets)                                                                                   \
    "{\"w\":{\"dtype\":\"" dtype "\",\"shape\":" shape ",\"data_offsets\":" offsets "}}"
#define GOOD ENTRY("F32", "[2,3]", "[0,24]")

static buf file_with(const char *header)
{
    buf file = {0};
    uint64_t len = strlen(header);
    const float values[] = {1, 2, 3, 4, 5, 6};
    assert_ok(BUF_PUSH(&file, len, &err));
    assert_ok(buf_append(&file, str_from(header), &err));
    assert_ok(BUF_PUSH(&file, values, &err));
    return file;
}

/* From a copy of the exact size, so that the sanitizer sees any read past the end. */
static scrim_status read_last_row(float row[3], str bytes)
{
    char *copy = memcpy(malloc(max_size(bytes.len, 1)), bytes.ptr, bytes.len);
    CLEANUP(safetensors_close) safetensors file = {0};
    tensor t;
    scrim_status status = safetensors_open(&file, (str){copy, bytes.len}, "m", &err);
    status = status == SCRIM_OK ? safetensors_tensor(&file, &t, "w", 2, 3, &err) : status;
    if (status == SCRIM_OK) {
        tensor_row(row, t, 1);
    }
    free(copy);
    return status;
}

static void a_tensor_is_read_where_it_lies(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf file = file_with(GOOD);
    float row[3] = {0};
    assert_ok(read_last_row(row, buf_view(&file)));
    assert_true(row[0] == 4 && row[2] == 6);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf file = file_with(GOOD);
    float row[3];
    for (size_t len = 0; len < file.len; len++) {
        assert_fails(read_last_row(row, (str){file.ptr, len}), SCRIM_ERR_MODEL, "cut short");
    }
}

static void a_hostile_header_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "damaged"},
        {"{\"w\":7}", "damaged"},
        {"{}", "no tensor w"},
        {ENTRY("F32", "[2,3]", "[-8,16]"), "damaged"},
        {ENTRY("F32", "[2,3]", "[24,0]"), "damaged"},
        {ENTRY("F32", "[2,3]", "[0,20]"), "damaged"},
        {ENTRY("F32", "[2,3]", "[0,24.0]"), "damaged"},
        {ENTRY("F32", "[2,3]", "[9223372036854775783,9223372036854775807]"), "cut short"},
        {ENTRY("F32", "[-2,-3]", "[0,24]"), "damaged"},
        {ENTRY("F32", "[4611686018427387906,3]", "[0,24]"), "damaged"},
        {ENTRY("F32", "[3,2]", "[0,24]"), "should be 2 x 3"},
        {ENTRY("F32", "[1,3]", "[12,24]"), "should be 2 x 3"},
        {ENTRY("I32", "[2,3]", "[0,24]"), "integers"},
        {ENTRY("F8_E4M3", "[2,3]", "[0,6]"), "a type"},
    };
    float row[3];
    for (size_t i = 0; i < COUNT(cases); i++) {
        CLEANUP(buf_free) buf file = file_with(cases[i][0]);
        assert_fails(read_last_row(row, buf_view(&file)), SCRIM_ERR_MODEL, cases[i][1]);
    }
    assert_fails(read_last_row(row, STR("\xff\xff\xff\xff\xff\xff\xff\xff{}")), SCRIM_ERR_MODEL, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tensor_is_read_where_it_lies),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_hostile_header_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
