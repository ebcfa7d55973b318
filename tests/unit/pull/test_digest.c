#include "unit.h"

#include "pull/digest.h"

/* From Python's hashlib. With Git's header, the lengths lie on both sides of where SHA-1's padding takes a new block.
 */
static void known_hashes_match_until_a_byte_changes(void **state)
{
    (void)state;
    static const struct {
        size_t len;
        const char *hash;
    } known[] = {
        {0, "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"},
        {47, "3b21878089ff2001838bf5e1ea4a047b33eaca2f"},
        {48, "863c9bd45bda9e34541ab5f794f9e4cc74ec9539"},
        {55, "ec11a80156e578773c813fa9f8113ae5d936f626"},
        {56, "4c179bef26fcd492a0e3f999ef37a91952f2c4b8"},
        {1000, "0d0cba8dac2729586aae07fd5ad839dc00632bf7"},
        {1000, "806d004c8140cb97eaa531c35d41c7209641b75e93d04813e7d256c28ef946ca"},
    };
    char bytes[1001];
    for (size_t i = 0; i < COUNT(known); i++) {
        memset(bytes, 0xE9, sizeof bytes);
        assert_true(digest_matches((str){bytes, known[i].len}, known[i].hash));
        assert_false(digest_matches((str){bytes, known[i].len + 1}, known[i].hash));
        bytes[known[i].len / 2] ^= 1;
        assert_true(known[i].len == 0 || !digest_matches((str){bytes, known[i].len}, known[i].hash));
    }
}

static void only_lower_case_digits_of_the_right_count_are_hex(void **state)
{
    (void)state;
    assert_true(digest_is_hex("09af", 4));
    const char *others[] = {NULL, "09a", "09af0", "09AF", "09af/", "../a"};
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_false(digest_is_hex(others[i], 4));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_hashes_match_until_a_byte_changes),
        cmocka_unit_test(only_lower_case_digits_of_the_right_count_are_hex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
