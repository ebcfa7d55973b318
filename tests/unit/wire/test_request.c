#include "wire/fixture.h"

#define USER(content) "{'messages':[{'role':'user','content':" content "}]}"
#define CALL(arguments) "{'messages':[{'role':'assistant','tool_calls':[{'function':{'arguments':" arguments "}}]}]}"
#define DATA(type, data) "{'contents':[{'parts':[{'inlineData':{'mimeType':'" type "','data':'" data "'}}]}]}"

static void assert_lists(const char *path, const char *body, const char *expected)
{
    assert_str_equal(list_texts(read_request(path, body)), json(expected));
}

static void assert_masks(const char *path, const char *body, const char *expected)
{
    request *req = read_request(path, body);
    mask_texts(req);
    assert_str_equal(write_request(req, NULL), json(expected));
}

static void texts_come_in_the_order_of_the_cache_with_their_origin(void **state)
{
    (void)state;
    assert_lists(MESSAGES,
                 "{'extra':'x','stop_sequences':['s'],'messages':[{'role':'user','content':[{'type':'tool_result',"
                 "'content':[{'type':'text','text':'r'}]},{'type':'text','text':'u','more':'m'}]},{'role':'assistant',"
                 "'content':[{'type':'tool_use','input':{'z':[7,''],'k':{'j':'v'}}},{'type':'new','a':'n'}]}],"
                 "'system':'p','tools':[{'description':'d'}]}",
                 "system:d|system:p|tool:r|user:u|tool:more=m|assistant:k|assistant:j|assistant:j=v|assistant:z|"
                 "assistant:z=#7|tool:a=n|side:s|side:extra=x");
    assert_lists(CHAT, "{'messages':[{'role':'user','name':'n','content':'u'},{'role':'tool','content':'r'}]}",
                 "tool:n|user:u|tool:r");
    assert_lists(RESPONSES, "{'input':'u','instructions':'p'}", "system:p|user:u");
    assert_lists(RESPONSES, "{'input':[{'type':'agent_message','content':[{'type':'input_text','text':'a'}]}]}",
                 "tool:a");
    assert_lists(GEMINI, "{'contents':[{'parts':[{'text':'u'},{'functionResponse':{'response':{'k':1}}}]}]}",
                 "user:u|tool:k|tool:k=#1");
}

static void the_list_ignores_spelling_order_and_cache_marks(void **state)
{
    (void)state;
    assert_lists(MESSAGES, USER("'é'"), "user:é");
    assert_lists(MESSAGES, USER("[ {'cache_control':{'type':'ephemeral'}, 't^u0065xt':'^u00e9', 'type':'t^u0065xt'} ]"),
                 "user:é");
    const char *sorted = "assistant:a|assistant:a=1|assistant:b|assistant:b=2";
    assert_lists(CHAT, CALL("'{^'a^':^'1^',^'b^':^'2^'}'"), sorted);
    assert_lists(CHAT, CALL("'{ ^'b^': ^'2^', ^'^^u0061^': ^'1^' }'"), sorted);
}

static void a_new_message_only_adds_to_the_list(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {CHAT, "{'user':'x','messages':[{'role':'user','content':'a'}@],'tools':[{'description':'d'}]}",
         ",{'role':'system','content':'b'}"},
        {RESPONSES, "{'input':[{'role':'user','content':'a'}@],'user':'x','instructions':'d'}",
         ",{'type':'additional_tools','tools':[{'description':'b'}]}"},
        {MESSAGES, "{'metadata':{'user_id':'x'},'messages':[{'role':'user','content':'a'}@],'system':'d'}",
         ",{'role':'system','content':'b'}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        str body = str_from(cases[i][1]);
        assert_lists(cases[i][0], replace_all(body, "@", "").ptr, "system:d|user:a|side:x");
        assert_lists(cases[i][0], replace_all(body, "@", cases[i][2]).ptr, "system:d|user:a|system:b|side:x");
    }
}

static void only_one_piece_of_free_json_shares_a_group(void **state)
{
    (void)state;
    request *req = read_request(MESSAGES, USER("[{'type':'text','text':'a'},{'type':'tool_use','input':{'k':['v',1]}},"
                                               "{'type':'tool_use','input':{'k':null}},{'type':'text','text':'b'}]"));
    static const size_t groups[] = {0, 1, 1, 1, 4, 5};
    size_t count;
    const request_text *texts = request_texts(req, &count);
    assert_int_equal(count, COUNT(groups));
    for (size_t i = 0; i < COUNT(groups); i++) {
        assert_int_equal(texts[i].group, groups[i]);
    }
}

static void an_edit_changes_no_other_byte(void **state)
{
    (void)state;
    assert_lists(CHAT, USER("'^u0000^ud800'"), "user:\uFFFD\uFFFD");
    assert_masks(CHAT, USER(" '^ud83c^udf89🎉^u0000^ud800^/ ^u004fdil^u0065^n Odile' "),
                 USER(" '^ud83c^udf89🎉^u0000^ud800^/ [P]^n [P]' "));
    assert_masks(CHAT, CALL("'{^'z^': ^'^^n^u00e9^^u004fdile^^^'^', ^'Odile^':^n1e3}'"),
                 CALL("'{^'z^': ^'^^n^u00e9[P]^^^'^', ^'[P]^':^n^'[N#]^'}'"));
    assert_masks(CHAT, CALL("'{^'a^':1,^'a^':^'Odile^'}'"), CALL("'{^'a^':1,^'a^':^'[P]^'}'"));
    assert_masks(CHAT, USER("4532019876543215"), USER("'[N#]'"));
}

static void a_replacement_is_escaped_at_each_level(void **state)
{
    (void)state;
    request *req = read_request(CHAT, CALL("'[^'x^',1]'"));
    assert_ok(request_edit(req, 0, 0, 1, STR("\"\\\n"), &err));
    assert_ok(request_edit(req, 1, 0, 1, STR("\"[N#]\""), &err));
    assert_fails(request_edit(req, 0, 0, 2, STR(""), &err), SCRIM_ERR_ARGUMENT, "outside");
    assert_str_equal(write_request(req, NULL), json(CALL("'[^'^^^'^^^^^^n^',^'[N#]^']'")));
}

static void text_in_base64_is_masked(void **state)
{
    (void)state;
    assert_masks(CHAT, USER("[{'type':'file','file':{'file_data':'data:text/csv;name=Odile;base64,YSxPZGlsZQ=='}}]"),
                 USER("[{'type':'file','file':{'file_data':'data:text/csv;name=[P];base64,YSxbUF0='}}]"));
    assert_masks(CHAT, USER("[{'type':'file','file':{'file_data':'YSxPZGlsZQ'}}]"),
                 USER("[{'type':'file','file':{'file_data':'YSxbUF0='}}]"));
    assert_masks(GEMINI, DATA("application/ld+json", "Pz8_T2RpbGU="), DATA("application/ld+json", "Pz8_W1Bd"));
    assert_masks(GEMINI, DATA("TEXT/plain", "Pz8^/^nYQ=="), DATA("TEXT/plain", "Pz8^/^nYQ=="));
    assert_masks(GEMINI, DATA("image/png", "to Odile!"), DATA("image/png", "to [P]!"));
    assert_lists(GEMINI, DATA("text/plain", "6SBPZGlsZQ=="), "tool:é Odile");
    assert_masks(GEMINI, DATA("text/plain", "6SBPZGlsZQ=="), DATA("text/plain", "6SBbUF0="));
}

static void other_media_is_unread(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {GEMINI, DATA("video/mp4", "AAAA"), "a video", "AAAA"},
        {GEMINI, DATA("text/plain", "//5hAA=="), "a file", "//5hAA=="},
        {GEMINI, DATA("", "JVBERi0x"), "a file", "JVBERi0x"},
        {CHAT, USER("[{'type':'image_url','image_url':'data:image/png;base64,AAAA'}]"), "an image", "AAAA"},
        {CHAT, USER("[{'type':'input_audio','input_audio':{'data':'AAAA','format':'wav'}}]"), "audio", "AAAA"},
        {MESSAGES, USER("[{'type':'document','source':{'type':'file','file_id':'f_1'}}]"), "a file", "f_1"},
        {"/v1/embeddings", "{'input':[[1,2]],'logit_bias':{'50256':1}}", "token ids", "[1,2]"},
        {RESPONSES, "{'input':[{'content':[{'type':'output_text','logprobs':[{}]}]}]}", "token ids", "[{}]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        request *req = read_request(cases[i][0], cases[i][1]);
        size_t count;
        const request_unread *unread = request_unreads(req, &count);
        assert_int_equal(count, 1);
        assert_string_equal(unread->noun, cases[i][2]);
        assert_str_equal(unread->bytes, str_from(cases[i][3]));
        assert_int_equal(unread->can_leave_out, strcmp(unread->noun, "token ids") != 0);
        assert_str_equal(list_texts(req), STR(""));
    }
}

static void a_note_takes_the_place_of_what_is_left_out(void **state)
{
    (void)state;
    request *req = read_request(MESSAGES, USER("[{'type':'tool_result','content':[{'type':'document','title':'Odile',"
                                               "'source':{'type':'base64','media_type':'application/pdf','data':'AA'}},"
                                               "{'type':'text','text':'Odile'}]}]"));
    size_t count;
    assert_int_equal(request_unreads(req, &count)->next_text, 1);
    mask_texts(req);
    assert_ok(request_leave_out(req, 0, &err));
    assert_str_equal(
        write_request(req, NULL),
        json(USER("[{'type':'tool_result','content':[{'type':'text','text':'(Scrim left out a PDF here.)'},"
                  "{'type':'text','text':'[P]'}]}]")));
    req = read_request(COMPLETIONS, "{'prompt':[1]}");
    assert_fails(request_leave_out(req, 0, &err), SCRIM_ERR_ARGUMENT, "cannot be left out");
}

static void an_encrypted_argument_is_not_listed(void **state)
{
    (void)state;
    assert_lists(RESPONSES,
                 "{'input':[{'type':'additional_tools','tools':[{'tools':[{'name':'spawn','parameters':{'properties':"
                 "{'m':{'encrypted':true}}}}]}]},{'type':'function_call','name':'spawn','arguments':'{^'m^':^'x^'}'},"
                 "{'type':'function_call','name':'other','arguments':'{^'m^':^'y^'}'}]}",
                 "assistant:m|assistant:m|assistant:m=y");
}

static void side_texts_are_read_as_json_without_bare_ids(void **state)
{
    (void)state;
    request *req = read_request(MESSAGES, "{'metadata':{'user_id':'{^'d^':^'0123456789abcdef0123456789abcdef^'}'}}");
    size_t sides[3];
    assert_ok(request_add_side(req, &sides[0], json("{'/home/Odile': '3f0c9a1e-0000-4000-8000-0123456789ab'}"), &err));
    assert_ok(request_add_side(req, &sides[1], STR("\xE9 \"Odile\""), &err));
    assert_ok(request_add_side(req, &sides[2], STR(""), &err));
    assert_ok(request_add_side(req, &(size_t){0}, STR("3f0c9a1e-0000-4000-8000-0123456789ab:12"), &err));
    assert_str_equal(list_texts(req), json("side:d|side:/home/Odile|side:é 'Odile'"));
    mask_texts(req);
    buf *out = new_buf();
    for (size_t i = 0; i < COUNT(sides); i++) {
        assert_ok(request_write_side(req, out, sides[i], &err));
    }
    assert_str_equal(buf_view(out), json("{'/home/[P]': '3f0c9a1e-0000-4000-8000-0123456789ab'}\xE9 '[P]'"));
    assert_lists(CHAT, USER("'0123456789abcdef0123456789abcdef'"), "user:0123456789abcdef0123456789abcdef");
}

static void the_note_goes_last_in_the_system_prompt(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {MESSAGES, "{}", "{'system':'N'}"},
        {MESSAGES, "{'system':'Odile'}", "{'system':'[P]^n^nN'}"},
        {MESSAGES, "{'system':[]}", "{'system':[{'type':'text','text':'N'}]}"},
        {MESSAGES, "{'system':[{'text':'a'}]}", "{'system':[{'text':'a'},{'type':'text','text':'N'}]}"},
        {CHAT, "{'messages':[{'role':'user'}]}", "{'messages':[{'role':'system','content':'N'},{'role':'user'}]}"},
        {CHAT, "{'messages':[{'role':'system','content':'a'},{'role':'user'},{'role':'system','content':'b'}]}",
         "{'messages':[{'role':'system','content':'a^n^nN'},{'role':'user'},{'role':'system','content':'b'}]}"},
        {RESPONSES, "{'input':'a'}", "{'instructions':'N','input':'a'}"},
        {RESPONSES, "{'instructions':null}", "{'instructions':'N'}"},
        {RESPONSES, "{'input':[{'role':'developer','tools':[]},{'role':'developer','content':[]}]}",
         "{'input':[{'role':'developer','tools':[]},{'role':'developer','content':[{'type':'input_text','text':'N'}]}]"
         "}"},
        {GEMINI, "{}", "{'systemInstruction':{'parts':[{'text':'N'}]}}"},
        {GEMINI, "{'system_instruction':{'parts':[{}]}}", "{'system_instruction':{'parts':[{},{'text':'N'}]}}"},
        {GEMINI, "{'cachedContent':'c'}", "{'cachedContent':'c'}"},
        {"/v1/models/m:countTokens", "{'contents':[]}", "{'contents':[]}"},
        {"/v1/embeddings", "{'input':'a'}", "{'input':'a'}"},
        {"/v1/responses/resp_1/cancel", "", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        request *req = read_request(cases[i][0], cases[i][1]);
        mask_texts(req);
        assert_str_equal(write_request(req, "N"), json(cases[i][2]));
    }
}

static void the_local_model_gets_the_text_but_no_credential(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {MESSAGES, "{'model':'m','system':'Odile','mcp_servers':[{'authorization_token':'t'}]}",
         "{'model':'a^'b','system':'Odile','mcp_servers':[{'authorization_token':null}]}"},
        {RESPONSES, "{'tools':[{'type':'mcp','headers':{'a':'t'}}]}",
         "{'model':'a^'b','tools':[{'type':'mcp','headers':null}]}"},
        {GEMINI, "{'requests':[{'model':'models/m'}]}", "{'requests':[{'model':'models/a^'b'}]}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        request *req = read_request(cases[i][0], cases[i][1]);
        buf *out = new_buf();
        mask_texts(req);
        assert_ok(request_write_local(req, out, "a\"b", &err));
        assert_str_equal(buf_view(out), json(cases[i][2]));
    }
}

static void a_bad_body_is_refused(void **state)
{
    (void)state;
    const route *r = route_find(STR("POST"), STR(CHAT), PROVIDER_OPENAI);
    request *req;
    assert_fails(request_read(&req, r, STR(""), &err), SCRIM_ERR_TEXT, "the request body is not valid JSON");
    assert_fails(request_read(&req, r, STR("[]"), &err), SCRIM_ERR_TEXT, "not a JSON object");
    assert_fails(request_read(&req, r, json("{'a':1,'a':2}"), &err), SCRIM_ERR_TEXT, "duplicate");
    assert_fails(request_read(&req, r, (str){"", REQUEST_MAX_BYTES + 1}, &err), SCRIM_ERR_LIMIT, "64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wire_test(texts_come_in_the_order_of_the_cache_with_their_origin),
        wire_test(the_list_ignores_spelling_order_and_cache_marks),
        wire_test(a_new_message_only_adds_to_the_list),
        wire_test(only_one_piece_of_free_json_shares_a_group),
        wire_test(an_edit_changes_no_other_byte),
        wire_test(a_replacement_is_escaped_at_each_level),
        wire_test(text_in_base64_is_masked),
        wire_test(other_media_is_unread),
        wire_test(a_note_takes_the_place_of_what_is_left_out),
        wire_test(an_encrypted_argument_is_not_listed),
        wire_test(side_texts_are_read_as_json_without_bare_ids),
        wire_test(the_note_goes_last_in_the_system_prompt),
        wire_test(the_local_model_gets_the_text_but_no_credential),
        wire_test(a_bad_body_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
