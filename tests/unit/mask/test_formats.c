/* Files keep their shape, also under a finding that runs over their syntax. */
#include "fixture.h"

static void csv_keeps_its_fields(void **state)
{
    (void)state;
    static const example restorable[] = {
        {"«a,b;c\td|e\r\nf»", "[PERSON_1],[PERSON_2];[PERSON_3]\t[PERSON_4]|[PERSON_5]\r\n[PERSON_6]"},
        {"1,«\"Varnek, \"\"Odi\"\"\"»,2", "1,\"[PERSON_1], \"\"[PERSON_2]\"\"\",2"},
    };
    static const example redacted[] = {{"«O'Brien,\"a$\"\nb»", "[PERSON_MASKED],\"[PERSON_MASKED]\"\n[PERSON_MASKED]"}};
    assert_examples(restorable, COUNT(restorable), (choices){.format = SCRIM_FORMAT_CSV});
    assert_examples(redacted, COUNT(redacted), (choices){SCRIM_STYLE_REDACT, .format = SCRIM_FORMAT_CSV});
}

static void assert_json(const example *examples, size_t n_examples, scrim_style style)
{
    assert_examples(examples, n_examples, (choices){style, SCRIM_FORMAT_JSON, SCRIM_OTHER});
}

static void a_json_number_becomes_a_string(void **state)
{
    (void)state;
    static const example examples[] = {
        {"{\"card\":«4532019876543215»}", "{\"card\":\"[ID_1#]\"}"},
        {"[-1«2»3.«4»e+5, 6]", "[\"[ID_1#]\", 6]"},
        {"[«12»,\"«12»\"]", "[\"[ID_1#]\",\"[ID_1]\"]"},
        {"\xEF\xBB\xBF«7»", "\xEF\xBB\xBF\"[ID_1#]\""},
        {"[\"\\\\\",«7»,\"\\\"«7»\"]", "[\"\\\\\",\"[ID_1#]\",\"\\\"[ID_1]\"]"},
    };
    assert_json(examples, COUNT(examples), SCRIM_STYLE_NUMBERED);
}

static void a_uuid_tells_a_number_from_a_string(void **state)
{
    (void)state;
    const choices how = {SCRIM_STYLE_UUID, .format = SCRIM_FORMAT_JSON};
    const char *number = masked("«12»", how);
    assert_int_equal(strlen(number), 38);
    assert_string_not_equal(number, masked("\"«12»\"", how));
}

static void json_escapes_stay_whole(void **state)
{
    (void)state;
    static const example examples[] = {
        {"\"«a\\nb\\/c\\\"d»\"", "\"[ID_1]\\n[ID_2]\\/[ID_3]\\\"[ID_4]\""},
        {"\"\\«nOdile\\»t\"", "\"\\n[ID_1]\\t\""},
        {"\"«Ren\\u00e9e»\"", "\"[ID_1]\""},
        {"\"\\u68«ee\\u5d»dd!\"", "\"[ID_1]!\""},
        {"\"\\ud83c«\\udf89»\"", "\"[ID_1]\""},
        {"\"«O\\u0027Brien»\"", "\"[ID_1]\\u0027[ID_2]\""},
        {"\"\\u003cID_1\\u003e [ID_1]\"", "\"\\u003c[LITERAL_1]\\u003e [LITERAL_2]\""},
    };
    assert_json(examples, COUNT(examples), SCRIM_STYLE_NUMBERED);
}

static void json_keeps_its_structure(void **state)
{
    (void)state;
    static const example restorable[] = {
        {"{\"a\":\"«x, y\", \"b\": [1,true,null]}\n{\"c»\":2}",
         "{\"a\":\"[ID_1]\", \"[ID_2]\": [\"[ID_3#]\",true,null]}\n{\"[ID_4]\":2}"},
    };
    static const example redacted[] = {{"«[\"$a\\n\\\"\",1]»", "[\"[ID_MASKED]\",\"[ID_MASKED]\"]"}};
    assert_json(restorable, COUNT(restorable), SCRIM_STYLE_NUMBERED);
    assert_json(redacted, COUNT(redacted), SCRIM_STYLE_REDACT);
}

static void broken_json_is_masked_all_the_same(void **state)
{
    (void)state;
    static const example examples[] = {
        {"{\"a\":\"cut\n{\"b\":«1»}", "{\"a\":\"cut\n{\"b\":\"[ID_1#]\"}"},
        {"// «Odile Varnek», «12ab» «trueman»", "// [ID_1], [ID_2] [ID_3]"},
        {"\"C:\\«Users\\uvarnek»\"", "\"C:\\[ID_1]\\[ID_2]\""},
    };
    assert_json(examples, COUNT(examples), SCRIM_STYLE_NUMBERED);
}

static void yaml_gets_angle_brackets(void **state)
{
    (void)state;
    static const example examples[] = {
        {"name: «Odile Varnek» # «O'B»", "name: <ID_1> # <ID_2>'<ID_3>"},
        {"a:« x,[y]:z#w »#c", "a: <ID_1> #c"},
        {"a: [ID_1]\nb: <ID_1>", "a: [<LITERAL_1>]\nb: <<LITERAL_1>>"},
        {"a: \"«x: \\x41\\n# y\\\n  z»\"", "a: \"<ID_1>\\n<ID_2>\\\n  <ID_3>\""},
    };
    assert_examples(examples, COUNT(examples), (choices){.format = SCRIM_FORMAT_YAML, .category = SCRIM_OTHER});
}

/* The whole document is one finding. In `shape`, @ stands for a placeholder. */
static void assert_yaml_shape(const char *document, const char *shape)
{
    CLEANUP(buf_free) buf expected = {0};
    for (; *shape != '\0'; shape++) {
        assert_ok(buf_append(&expected, *shape == '@' ? STR("<PERSON_MASKED>") : (str){shape, 1}, &err));
    }
    const char *text = masked(text_of("«%s»", document), (choices){SCRIM_STYLE_REDACT, .format = SCRIM_FORMAT_YAML});
    assert_str_equal(str_from(text), buf_view(&expected));
}

static void yaml_keeps_its_structure(void **state)
{
    (void)state;
    assert_yaml_shape("%YAML 1.2\n---\na: b c\nd:\r\n  - - e\n  - ? f\n    : -1\n...\n",
                      "%YAML 1.2\n---\n@: @\n@:\r\n  - - @\n  - ? @\n    : @\n...\n");
    assert_yaml_shape("a: {b: [c d, 'e,''f'], \"g\":h}, i", "@: {@: [@, '@'], \"@\":@}@");
    assert_yaml_shape("a: \"b\\\"c\" # d: e\n#f", "@: \"@\" # @\n#@");
    assert_yaml_shape("- a: |- # b\n    c: 'd\n\n    # e\n   # f\n  g: h",
                      "- @: |- # @\n    @\n\n    @\n   # @\n  @: @");
    assert_yaml_shape("a: >1\n   b\n # c\nd: |\ne: f", "@: >1\n   @\n @\n@: |\n@: @");
    assert_yaml_shape("|\n# a", "|\n# @");
    assert_yaml_shape("a: b\n  - \"c\nd: 'e\n  f: g'", "@: @\n  @\n@: '@\n  @'");
    assert_yaml_shape("a: &b !!str c\nd: *plum7731", "@: &@ !!str @\n@: *@");
    assert_yaml_shape("\xEF\xBB\xBF- a: b\n  c: d", "\xEF\xBB\xBF- @: @\n  @: @");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_HOME(csv_keeps_its_fields),
        IN_HOME(a_json_number_becomes_a_string),
        IN_HOME(a_uuid_tells_a_number_from_a_string),
        IN_HOME(json_escapes_stay_whole),
        IN_HOME(json_keeps_its_structure),
        IN_HOME(broken_json_is_masked_all_the_same),
        IN_HOME(yaml_gets_angle_brackets),
        IN_HOME(yaml_keeps_its_structure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
