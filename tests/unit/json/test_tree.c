#include "unit.h"

#include "json/escape.h"
#include "json/tree.h"

#include <jansson.h>

static void nodes_give_their_bytes_and_members_come_sorted(void **state)
{
    (void)state;
    CLEANUP(tree_free) tree t = {0};
    assert_ok(tree_scan(&t, STR(" {\"z\": [1.5e3, \"x\"], \"\\u0061b\" :null,\"a\":{ }}\n"), "it", &err));
    const char *const values[] = {"{ }", "null", "[1.5e3, \"x\"]"};
    const node *member = node_first(tree_root(&t));
    for (size_t i = 0; i < COUNT(values); i++, member = node_next(member)) {
        assert_str_equal(node_bytes(member), str_from(values[i]));
    }
    assert_null(member);
    assert_true(node_is(node_member(tree_root(&t), "ab"), NODE_NULL));
    assert_null(node_member(node_member(tree_root(&t), "z"), "x"));
}

static void odd_but_valid_values_are_accepted(void **state)
{
    (void)state;
    CLEANUP(tree_free) tree t = {0};
    str input = STR("{\"\\u0000\":\"\\ud800\",\"\\ud800\":123456789012345678901234567890,\"\\ud801\":-0.0E+999}");
    assert_ok(tree_scan(&t, input, "it", &err));
    assert_int_equal(BUF_COUNT(&t.nodes, node), 7);
}

static void faults_are_named_with_an_offset_and_no_input(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "it ends too early at byte 0"},
        {"{\"a\":\"secret", "it ends too early at byte 12"},
        {"{\"secret\":1,\"b\":2,\"secret\":3}", "a duplicate key at byte 18"},
        {"[{\"é/\":1,\"\\u00E9\\/\":2}]", "a duplicate key at byte 10"},
        {"{\"🎉\":1,\"\\ud83c\\udf89\":2}", "a duplicate key at byte 10"},
        {"{\"🎉\\\\u0041 a long start 🎉 of A\":1,\"🎉\\\\u0041 a long start 🎉 of \\u0041\":2}", "a duplicate key"},
        {"\"secret\xC3\"", "invalid UTF-8 at byte 7"},
        {"\"\xED\xA0\x80\"", "invalid UTF-8 at byte 1"},
        {"\"\xC0\xAF\"", "invalid UTF-8 at byte 1"},
        {"\"a\nb\"", "a control character in a string at byte 2"},
        {"\"\\x41\"", "a bad escape at byte 1"},
        {"{} secret", "more follows the value at byte 3"},
        {"[1,]", "expected a value at byte 3"},
        {"{\"a\":1,}", "expected a key at byte 7"},
        {"{\"a\" 1}", "expected a colon at byte 5"},
        {"[01]", "expected a comma or a closing bracket at byte 2"},
        {"[1.]", "expected a value at byte 1"},
    };
    CLEANUP(tree_free) tree t = {0};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_fails(tree_scan(&t, str_from(cases[i][0]), "it", &err), SCRIM_ERR_TEXT, cases[i][1]);
        assert_null(strstr(err.message, "secret"));
    }
}

static void depth_and_size_have_limits(void **state)
{
    (void)state;
    CLEANUP(tree_free) tree t = {0};
    CLEANUP(buf_free) buf input = {0};
    const size_t depth = TREE_MAX_DEPTH + 1;
    assert_ok(buf_resize(&input, 2 * (size_t)TREE_MAX_NODES + 1, 1, &err));
    memset(input.ptr, '[', depth);
    memset(input.ptr + depth, ']', depth);
    assert_ok(tree_scan(&t, (str){input.ptr + 1, 2 * depth - 2}, "it", &err));
    assert_fails(tree_scan(&t, (str){input.ptr, 2 * depth}, "it", &err), SCRIM_ERR_LIMIT, "256 levels");
    for (size_t i = 1; i < input.len; i++) {
        input.ptr[i] = i % 2 == 1 ? '0' : ',';
    }
    assert_fails(tree_scan(&t, buf_view(&input), "it", &err), SCRIM_ERR_LIMIT, "JSON values");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void assert_same(const node *ours, const json_t *theirs)
{
    json_t *alone = json_loadb(ours->ptr, ours->len, JSON_DECODE_ANY, NULL);
    assert_true(json_equal(alone, theirs));
    json_decref(alone);
    CLEANUP(buf_free) buf text = {0};
    if (ours->kind == NODE_STRING) {
        assert_ok(escape_decode(&text, node_inside(ours), &err));
        assert_str_equal(buf_view(&text), (str){json_string_value(theirs), json_string_length(theirs)});
    }
    size_t count = 0;
    NODE_EACH (child, ours) {
        text.len = 0;
        assert_ok(ours->kind == NODE_OBJECT ? escape_decode(&text, node_inside(node_key(child)), &err) : SCRIM_OK);
        assert_same(child, ours->kind == NODE_ARRAY ? json_array_get(theirs, count)
                                                    : json_object_getn(theirs, buf_view(&text).ptr, text.len));
        count++;
    }
    assert_int_equal(count, json_array_size(theirs) + json_object_size(theirs));
}

/* Jansson's own limits: NUL, lone surrogates and large numbers. */
static bool is_beyond_jansson(const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);
    return code == json_error_null_character || code == json_error_null_byte_in_key ||
           code == json_error_numeric_overflow || strstr(error->text, "invalid Unicode '") != NULL;
}

static void mutated_json_is_judged_as_jansson_does(void **state)
{
    (void)state;
    static const char sample[] = "{\"a\":[1,-20.5e+3,true,false,null,{},[]],\"b\":{\"a\":\"a longer plain string\","
                                 "\"\\u0062\":\"é\\n🎉\\ud83c\\udf89\\\\\"} ,\"aa\":0}";
    static const char alphabet[] = "\"\\{}[],:ab01.-+eEu \n\x1f\x7f\x80\xC3\xED\xF4";
    CLEANUP(tree_free) tree t = {0};
    uint64_t seed = 1;
    size_t n_valid = 0;
    for (size_t round = 0; round < 20000; round++) {
        char input[sizeof sample];
        size_t len = sizeof sample - 1;
        memcpy(input, sample, sizeof sample);
        for (uint32_t n = random_below(&seed, 3); n < 3; n++) {
            size_t at = random_below(&seed, (uint32_t)len);
            input[at] = alphabet[random_below(&seed, sizeof alphabet - 1)];
            if (random_below(&seed, 3) == 0) {
                memmove(input + at, input + at + 1, len-- - at);
            }
        }
        json_error_t error;
        json_t *theirs = json_loadb(input, len, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
        bool is_valid = tree_scan(&t, (str){input, len}, "it", &err) == SCRIM_OK;
        if (is_valid != (theirs != NULL) && (theirs != NULL || !is_beyond_jansson(&error))) {
            fail_msg("they disagree on %s", input);
        }
        if (theirs != NULL) {
            assert_same(tree_root(&t), theirs);
            n_valid++;
        }
        json_decref(theirs);
    }
    assert_in_range(n_valid, 1000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_give_their_bytes_and_members_come_sorted),
        cmocka_unit_test(odd_but_valid_values_are_accepted),
        cmocka_unit_test(faults_are_named_with_an_offset_and_no_input),
        cmocka_unit_test(depth_and_size_have_limits),
        cmocka_unit_test(mutated_json_is_judged_as_jansson_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
