/* However a stream is cut, into reads or into deltas, a client puts together the same text. */
#include "wire/fixture.h"

#include "base/utf8.h"

#include <jansson.h>

/* As it stands in a JSON string: what the model writes, what the client must get, and some of the echoes. */
typedef struct {
    const char *written, *restored, *echoes;
} sample;

static const sample prose = {
    "é^ud83c^udf89 " NAME "^n^u005bPERSON_K7M2Q9XA4T^u005d^'" CARD "^' " SECRET LOST " [PE",
    "é🎉 Odile Varnek^nOdile Varnek4532019876543215 plum-7731" LOST " [PE",
    "|é🎉 Odile Varnek\nOdile Varnek4532019876543215 plum-7731" LOST " [PE<",
};

/* The calls are to `fetch`, whose argument `e` is encrypted. */
static const sample code = {"^ud83c^udf89" NAME "^^" SECRET "[", "🎉Odile Varnek^^" SECRET "[", "|🎉Odile Varnek\\"};

static const sample arguments = {
    "{^'e^':[^'" NAME "^'],^'" CARD "^': [^'" CARD "^',{^'e^':^'" CARD "^^^'^'},^'^',12],^'s^':^'^^ud83c^^udf89^ud83c"
    "^udf89^^^^^^u005bPERSON_K7M2Q9XA4T]" SECRET "[^'}",
    "{^'e^':[^'" NAME "^'],^'4532019876543215^': [4532019876543215,{^'e^':^'4532019876543215^^^'^'},^'^',12],^'s^':^'"
    "^^ud83c^^udf89🎉^^^^Odile Varnek" SECRET "[^'}",
    "|4532019876543215<" CARD "|e|4532019876543215\"<" CARD "\"|12|" NAME "|s|🎉🎉\\Odile Varnek" SECRET "[<",
};

/* Events are lines of JSON. `delta` has an @ for the piece, and `place` leads to it. */
typedef struct {
    const char *path;
    const sample *sample;
    const char *head, *delta, *tail, *place;
    bool is_array;
} form;

#define CHOICE(members) "{'choices':[{'index':0," members "}]}\n"
#define CHAT_END CHOICE("'finish_reason':'stop'") "[DONE]\n"
#define BLOCK(block) "{'type':'content_block_start','index':1,'content_block':" block "}\n"
#define BLOCK_DELTA(delta) "{'type':'content_block_delta','index':1,'delta':" delta "}\n"
#define MESSAGE_END "{'type':'content_block_stop','index':1}\n{'type':'message_stop'}\n"
#define ITEM "{'type':'response.output_item.added','output_index':2,'item':{'name':'fetch'}}\n"
#define ITEM_DELTA(stem) "{'type':'response." stem ".delta','output_index':2,'delta':'@'}\n"
#define RESPONSE_END "{'type':'response.output_item.done','output_index':2}\n{'type':'response.completed'}\n"
#define PART "{'candidates':[{'content':{'parts':[{'text':'@'}]}}]}\n"
#define GEMINI_END "{'candidates':[{'finishReason':'STOP'}]}\n"

static const form forms[] = {
    {CHAT, &prose, "", CHOICE("'delta':{'content':'@'}"), CHAT_END, "choices.0.delta.content", false},
    {CHAT, &arguments, CHOICE("'delta':{'tool_calls':[{'index':3,'id':'c','function':{'name':'fetch'}}]}"),
     CHOICE("'delta':{'tool_calls':[{'index':3,'function':{'arguments':'@'}}]}"), CHAT_END,
     "choices.0.delta.tool_calls.0.function.arguments", false},
    {CHAT, &code, CHOICE("'delta':{'tool_calls':[{'custom':{'name':'fetch'}}]}"),
     CHOICE("'delta':{'tool_calls':[{'custom':{'input':'@'}}]}"), CHAT_END, "choices.0.delta.tool_calls.0.custom.input",
     false},
    {COMPLETIONS, &prose, "", CHOICE("'text':'@'"), CHAT_END, "choices.0.text", false},
    {MESSAGES, &prose, BLOCK("{'type':'text','text':''}"), BLOCK_DELTA("{'type':'text_delta','text':'@'}"), MESSAGE_END,
     "delta.text", false},
    {MESSAGES, &arguments, BLOCK("{'type':'tool_use','name':'fetch','input':{}}"),
     BLOCK_DELTA("{'type':'input_json_delta','partial_json':'@'}"), MESSAGE_END, "delta.partial_json", false},
    {RESPONSES, &prose, "", ITEM_DELTA("output_text"), RESPONSE_END, "delta", false},
    {RESPONSES, &arguments, ITEM, ITEM_DELTA("function_call_arguments"), RESPONSE_END, "delta", false},
    {RESPONSES, &code, ITEM, ITEM_DELTA("custom_tool_call_input"), RESPONSE_END, "delta", false},
    {GEMINI, &prose, "", PART, GEMINI_END, "candidates.0.content.parts.0.text", false},
    {GEMINI, &prose, "", PART, GEMINI_END, "candidates.0.content.parts.0.text", true},
};

static const char tools[] = "{'tools':[{'name':'fetch','parameters':{'properties':{'e':{'encrypted':true}}},"
                            "'input_schema':{'properties':{'e':{'encrypted':true}}}}]}";

/* Where the character or escape at `at` ends. The halves of a surrogate pair may part. */
static size_t step(str raw, size_t at)
{
    if (raw.ptr[at] == '^') {
        return at + (raw.ptr[at + 1] == 'u' ? 6 : 2);
    }
    (void)utf8_next(raw, &at);
    return at;
}

/* The first delta has `first` characters, and each later one up to `most`. */
static str make_stream(const form *f, size_t first, uint32_t most, uint64_t *seed, const char *line_end)
{
    str raw = str_from(f->sample->written);
    buf *lines = new_buf();
    const char *hole = strchr(f->delta, '@');
    assert_ok(buf_append(lines, str_from(f->head), &err));
    for (size_t at = 0, count = first; at < raw.len; count = 1 + random_below(seed, most)) {
        size_t start = at;
        for (; count > 0 && at < raw.len; count--) {
            at = step(raw, at);
        }
        assert_ok(buf_printf(lines, &err, "%.*s%.*s%s", (int)(hole - f->delta), f->delta, (int)(at - start),
                             raw.ptr + start, hole + 1));
    }
    assert_ok(buf_printf(lines, &err, "%.*s", (int)strlen(f->tail) - 1, f->tail));
    str events = replace_all(buf_view(lines), "\n", f->is_array ? ",\n" : "\n\ndata: ");
    buf *framed = new_buf();
    assert_ok(buf_printf(framed, &err, f->is_array ? "[%s\n]\n" : ": hi\ndata: %s\n\n", events.ptr));
    return json(replace_all(buf_view(framed), "\n", line_end).ptr);
}

static void gather(buf *text, const json_t *value, const char *place)
{
    while (*place != '\0') {
        size_t len = strcspn(place, ".");
        value = *place == '0' ? json_array_get(value, 0) : json_object_getn(value, place, len);
        place += len + (place[len] == '.');
    }
    assert_ok(buf_append(text, (str){json_string_value(value), json_string_length(value)}, &err));
}

static str read_as_client(const form *f, str bytes)
{
    str list = bytes;
    if (!f->is_array) {
        buf *joined = new_buf();
        assert_ok(buf_printf(joined, &err, "[null"));
        const char *all = replace_all(bytes, "\r", "\n").ptr;
        for (const char *line = strstr(all, "data: {"); line != NULL; line = strstr(line + 1, "data: {")) {
            assert_ok(buf_printf(joined, &err, ",%.*s", (int)strcspn(line + 6, "\n"), line + 6));
        }
        assert_ok(buf_printf(joined, &err, "]"));
        list = buf_view(joined);
    }
    json_t *events = json_loadb(list.ptr, list.len, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(events);
    buf *text = new_buf();
    for (size_t i = 0; i < json_array_size(events); i++) {
        gather(text, json_array_get(events, i), f->place);
    }
    json_decref(events);
    return buf_view(text);
}

/* Reads `first` bytes, then `each` at a time. */
static relay relay_stream(const form *f, str bytes, size_t first, size_t each)
{
    relay r = start_relay(f->path, tools);
    for (size_t at = 0, len = first; at < bytes.len; at += len, len = each) {
        assert_ok(reply_feed(r.reply, r.out, str_slice(bytes, at, min_size(at + len, bytes.len)), &err));
    }
    assert_ok(reply_finish(r.reply, r.out, &err));
    return r;
}

static void assert_restored(const form *f, relay r)
{
    buf *quoted = new_buf();
    assert_ok(buf_printf(quoted, &err, "\"%s\"", json(f->sample->restored).ptr));
    json_t *string = json_loads(quoted->ptr, JSON_DECODE_ANY, NULL);
    buf *expected = new_buf();
    gather(expected, string, "");
    json_decref(string);
    assert_str_equal(read_as_client(f, buf_view(r.out)), buf_view(expected));
    assert_true(holds(buf_view(r.echoes), f->sample->echoes));
}

static void deltas_may_part_at_any_character(void **state)
{
    uint64_t seed = 1;
    for (const form *f = forms; f < forms + COUNT(forms); f++) {
        for (size_t first = 0; first < strlen(f->sample->written); first++) {
            /* In two, and then in random pieces, which in the first round are single characters. */
            const uint32_t sizes[] = {UINT32_MAX, (uint32_t)first % 24 + 1};
            for (size_t i = 0; i < COUNT(sizes); i++) {
                str bytes = make_stream(f, first, sizes[i], &seed, "\n");
                assert_restored(f, relay_stream(f, bytes, bytes.len, 0));
            }
            (void)fixture_end(state);
        }
    }
}

static void reads_may_end_at_any_byte(void **state)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT(forms) * COUNT(line_ends); i++) {
        const form *f = &forms[i / COUNT(line_ends)];
        str bytes = make_stream(f, 9, 60, &seed, line_ends[i % COUNT(line_ends)]);
        relay bytewise = relay_stream(f, bytes, 1, 1);
        assert_restored(f, bytewise);
        /* In two, with the line end that a cut can part. */
        for (size_t first = 0; holds(bytes, "\r\n") && first < bytes.len; first++) {
            relay r = relay_stream(f, bytes, first, bytes.len);
            assert_str_equal(buf_view(r.out), buf_view(bytewise.out));
            assert_str_equal(buf_view(r.echoes), buf_view(bytewise.echoes));
        }
        (void)fixture_end(state);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wire_test(deltas_may_part_at_any_character),
        wire_test(reads_may_end_at_any_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
