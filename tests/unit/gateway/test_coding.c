#include "unit.h"

#include "gateway/http/coding.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { SHORT_BYTES = 300, LONG_BYTES = 256 << 10 };

typedef struct {
    coding coding;
    int window_bits; /* zlib's */
} packing;

static const packing packings[] = {
    {CODING_GZIP, MAX_WBITS + 16}, {CODING_DEFLATE, MAX_WBITS}, {CODING_DEFLATE, -MAX_WBITS}, {CODING_ZSTD, 0}};

static buf sample(size_t len)
{
    uint64_t seed = len;
    buf text = {0};
    assert_ok(buf_resize(&text, len, 1, &err));
    for (size_t i = 0; i < len; i++) {
        text.ptr[i] = (char)('a' + random_below(&seed, 4));
    }
    return text;
}

static void append_packed(buf *out, packing how, str text)
{
    size_t room = text.len + 1024;
    assert_ok(buf_reserve(out, room, &err));
    if (how.coding == CODING_ZSTD) {
        out->len += ZSTD_compress(out->ptr + out->len, room, text.ptr, text.len, 1);
        return;
    }
    z_stream z = {.next_in = (const Bytef *)text.ptr,
                  .avail_in = (uInt)text.len,
                  .next_out = (Bytef *)out->ptr + out->len,
                  .avail_out = (uInt)room};
    assert_int_equal(deflateInit2(&z, 1, Z_DEFLATED, how.window_bits, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&z, Z_FINISH), Z_STREAM_END);
    out->len += z.total_out;
    deflateEnd(&z);
}

static void limit_is_exact(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf text = sample(LONG_BYTES);
    for (size_t i = 0; i < COUNT(packings); i++) {
        CLEANUP(buf_free) buf fitting = {0};
        CLEANUP(buf_free) buf over = {0};
        append_packed(&fitting, packings[i], buf_view(&text));
        append_packed(&over, packings[i], buf_view(&text));
        assert_ok(coding_decode(packings[i].coding, &fitting, LONG_BYTES, &err));
        assert_str_equal(buf_view(&fitting), buf_view(&text));
        assert_fails(coding_decode(packings[i].coding, &over, LONG_BYTES - 1, &err), SCRIM_ERR_LIMIT, "limit");
    }
}

static void body_cut_anywhere_or_followed_by_a_byte_is_refused(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf text = sample(SHORT_BYTES);
    for (size_t i = 0; i < COUNT(packings); i++) {
        CLEANUP(buf_free) buf packed = {0};
        append_packed(&packed, packings[i], buf_view(&text));
        size_t whole_len = packed.len;
        assert_ok(buf_append(&packed, STR("x"), &err));
        for (size_t len = 0; len <= packed.len; len++) {
            CLEANUP(buf_free) buf body = {0};
            assert_ok(buf_append(&body, (str){packed.ptr, len}, &err));
            assert_int_equal(coding_decode(packings[i].coding, &body, LONG_BYTES, &err),
                             len == whole_len ? SCRIM_OK : SCRIM_ERR_TEXT);
        }
    }
}

static void only_gzip_and_zstd_can_have_several_parts(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(packings); i++) {
        CLEANUP(buf_free) buf body = {0};
        append_packed(&body, packings[i], STR("one "));
        append_packed(&body, packings[i], STR("two"));
        if (packings[i].coding == CODING_DEFLATE) {
            assert_fails(coding_decode(CODING_DEFLATE, &body, LONG_BYTES, &err), SCRIM_ERR_TEXT, "followed");
        } else {
            assert_ok(coding_decode(packings[i].coding, &body, LONG_BYTES, &err));
            assert_str_equal(buf_view(&body), STR("one two"));
        }
    }
}

static void name_is_one_coding_in_any_case(void **state)
{
    (void)state;
    coding found;
    assert_true(coding_find(&found, "GZip"));
    assert_int_equal(found, CODING_GZIP);
    assert_false(coding_find(&found, "br"));
    assert_false(coding_find(&found, "gzip, gzip"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limit_is_exact),
        cmocka_unit_test(body_cut_anywhere_or_followed_by_a_byte_is_refused),
        cmocka_unit_test(only_gzip_and_zstd_can_have_several_parts),
        cmocka_unit_test(name_is_one_coding_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
