/* In each body, every string with "Odile" in it must be listed, and no other. */
#include "wire/fixture.h"

#define SIGNATURE "EqQBCkYIBxgCKkD0EqQBCkYIBxgCKkD0EqQBCkYIBxgCKkD0EqQBCkYIBxgCKkD0"

static void assert_only_the_name_changes(const char *path, const char *body)
{
    request *req = read_request(path, body);
    size_t count;
    const request_text *texts = request_texts(req, &count);
    for (size_t i = 0; i < count; i++) {
        if (!holds(texts[i].text, "Odile")) {
            fail_msg("\"%.*s\" is listed", (int)texts[i].text.len, texts[i].text.ptr);
        }
    }
    mask_texts(req);
    assert_str_equal(write_request(req, NULL), replace_all(json(body), "Odile", "[P]"));
}

static void chat_texts_are_found(void **state)
{
    (void)state;
    static const char body[] =
        "{'model':'m@1','max_tokens':4096,'reasoning_effort':'low','stream_options':{'include_usage':true},"
        "'tools':[{'type':'function','function':{'name':'f','description':'Odile','parameters':{'type':'object',"
        "'title':'Odile','required':['a b'],'$defs':{'d':{'description':'Odile'}},"
        "'properties':{'a b':{'type':['string','null'],'format':'uri','enum':['Odile',1],'default':'Odile',"
        "'pattern':'Odile'},'type':{'anyOf':[{'$ref':'#/$defs/d'},{'items':{'const':'Odile'}}]}},"
        "'additionalProperties':false}}},{'type':'custom','custom':{'name':'g','format':{'type':'grammar',"
        "'grammar':{'syntax':'lark','definition':'Odile'}}}}],'tool_choice':{'type':'function',"
        "'function':{'name':'f'}},'response_format':{'type':'json_schema','json_schema':{'name':'s',"
        "'description':'Odile','schema':{'type':'string','description':'Odile'}}},"
        "'messages':[{'role':'developer','content':'Odile'},{'role':'user','name':'Odile',"
        "'content':[{'type':'text','text':'Odile'},{'type':'image_url',"
        "'image_url':{'url':'https://x.example/Odile','detail':'low'}},{'type':'file','file':{'filename':'Odile',"
        "'file_id':'file-1'}},{'type':'made_up','signature':'Odile','data':['Odile']}]},{'role':'assistant',"
        "'content':null,'refusal':'Odile','audio':{'id':'audio_1'},'reasoning_content':'Odile',"
        "'reasoning_details':[{'type':'reasoning.text','text':'kept','signature':'" SIGNATURE
        "'},{'type':'reasoning.text',"
        "'text':'Odile'},{'type':'reasoning.encrypted','data':'kept'}],'function_call':{'name':'f',"
        "'arguments':'{Odile'},'tool_calls':[{'id':'c1','type':'function','function':{'name':'f',"
        "'arguments':'{^'Odile^':^'Odile^'}'},'extra_content':{'google':{'thought_signature':'kept'}}},"
        "{'id':'c2','type':'custom','custom':{'name':'g','input':'Odile'}}]},{'role':'tool','tool_call_id':'c1',"
        "'content':'Odile'}],'prediction':{'type':'content','content':'Odile'},'stop':['Odile'],'user':'Odile',"
        "'metadata':{'Odile':'Odile'},'prompt_cache_key':'Odile','made_up':{'Odile@x':1},"
        "'web_search_options':{'user_location':{'approximate':{'city':'Odile'}}}}";
    assert_only_the_name_changes(CHAT, body);
}

static void completions_texts_are_found(void **state)
{
    (void)state;
    static const char body[] = "{'model':'m','prompt':['Odile','Odile'],'suffix':'Odile','user':'Odile','n':2}";
    assert_only_the_name_changes(COMPLETIONS, body);
}

static void moderations_texts_are_found(void **state)
{
    (void)state;
    static const char body[] = "{'input':[{'type':'text','text':'Odile'},'Odile']}";
    assert_only_the_name_changes("/v1/moderations", body);
}

static void responses_texts_are_found(void **state)
{
    (void)state;
    static const char body[] =
        "{'model':'m','instructions':'Odile','previous_response_id':'resp_1','conversation':{'id':'conv_1'},"
        "'include':['reasoning.encrypted_content'],'reasoning':{'effort':'low','summary':'auto'},"
        "'text':{'verbosity':'low','format':{'type':'text'}},'prompt':{'id':'p','variables':{'a':'Odile',"
        "'b':{'type':'input_text','text':'Odile'}}},'tools':[{'type':'mcp','server_label':'s',"
        "'server_url':'https://Odile.example','authorization':'kept','headers':{'a':'kept'}}],"
        "'input':[{'type':'additional_tools','role':'developer','tools':[{'type':'namespace','name':'n',"
        "'description':'Odile','tools':[{'type':'function','name':'f','parameters':{'description':'Odile'}}]}]},"
        "{'role':'user','content':'Odile'},{'type':'message','role':'assistant','id':'msg_1',"
        "'phase':'commentary','content':[{'type':'output_text','text':'Odile',"
        "'annotations':[{'type':'url_citation','title':'Odile','start_index':1}]},{'type':'refusal',"
        "'refusal':'Odile'}]},{'type':'reasoning','summary':[{'type':'summary_text','text':'kept'}],"
        "'encrypted_content':'kept'},{'type':'reasoning','summary':[{'type':'summary_text','text':'Odile'}],"
        "'encrypted_content':null},{'type':'compaction','encrypted_content':'kept'},{'type':'function_call',"
        "'call_id':'c','name':'f','namespace':'n','arguments':'[^'Odile^']'},{'type':'function_call_output',"
        "'call_id':'c','output':[{'type':'input_text','text':'Odile'},{'type':'input_file','filename':'Odile',"
        "'file_url':'Odile'}]},{'type':'custom_tool_call','name':'exec','input':'Odile'},"
        "{'type':'custom_tool_call_output','output':'Odile'},{'type':'local_shell_call','action':{'type':'exec',"
        "'command':['Odile'],'env':{'Odile':'Odile'},'user':'Odile','timeout_ms':5}},{'type':'shell_call_output',"
        "'output':[{'stdout':'Odile','outcome':{'type':'exit','exit_code':0}}]},{'type':'apply_patch_call',"
        "'operation':{'type':'update_file','path':'Odile','diff':'Odile'}},{'type':'tool_search_call',"
        "'execution':'client','arguments':{'Odile':'Odile'}},{'type':'mcp_call','name':'f','server_label':'s',"
        "'arguments':'^'Odile^'','output':'Odile'},{'type':'agent_message','author':'Odile',"
        "'content':[{'type':'input_text','text':'Odile'},{'type':'encrypted_content',"
        "'encrypted_content':'kept'}]},{'type':'program','code':'Odile','fingerprint':'kept'},{'type':'made_up',"
        "'id':'Odile Varnek','encrypted_content':'Odile'}],"
        "'client_metadata':{'Odile':'{^'/home/Odile^':[^'Odile^']}'}}";
    assert_only_the_name_changes(RESPONSES, body);
}

static void anthropic_texts_are_found(void **state)
{
    (void)state;
    static const char body[] =
        "{'model':'m','max_tokens':4096,'thinking':{'type':'adaptive','display':'omitted'},"
        "'output_config':{'effort':'high'},'context_management':{'edits':[{'type':'clear_thinking_20251015',"
        "'keep':'all'},{'type':'compact_20260112','instructions':'Odile'}]},'mcp_servers':[{'type':'url',"
        "'name':'s','url':'Odile','authorization_token':'kept'}],'tools':[{'name':'f','description':'Odile',"
        "'input_schema':{'description':'Odile'},'input_examples':[{'Odile':'Odile'}]}],'system':[{'type':'text',"
        "'text':'x-anthropic-billing-header: cc_version=2;'},{'type':'text',"
        "'text':'x-anthropic-billing-header: Odile','cache_control':{'type':'ephemeral','ttl':'1h'}}],"
        "'messages':[{'role':'system','content':'Odile'},{'role':'assistant','content':[{'type':'thinking',"
        "'thinking':'kept','signature':'AIza" SIGNATURE "'},{'type':'thinking','thinking':'Odile','signature':''},"
        "{'type':'redacted_thinking','data':'kept'},{'type':'compaction','content':'Odile'},{'type':'text',"
        "'text':'Odile','citations':[{'type':'web_search_result_location','cited_text':'Odile',"
        "'encrypted_index':'kept'}]},{'type':'tool_use','id':'t','name':'f','input':{'Odile':['Odile']},"
        "'caller':{'type':'direct'}},{'type':'mcp_tool_result','tool_use_id':'t','content':[{'type':'text',"
        "'text':'Odile'}]},{'type':'web_search_tool_result','content':[{'type':'web_search_result',"
        "'title':'Odile','encrypted_content':'kept'}]}]},{'role':'user','content':[{'type':'tool_result',"
        "'tool_use_id':'t','is_error':false,'content':[{'type':'text','text':'Odile'},{'type':'image',"
        "'source':{'type':'base64','media_type':'image/png','data':'kept'}},{'type':'tool_reference',"
        "'tool_name':'f'}]},{'type':'document','title':'Odile','context':'Odile','citations':{'enabled':true},"
        "'source':{'type':'text','media_type':'text/plain','data':'Odile'}},{'type':'document',"
        "'source':{'type':'content','content':[{'type':'text','text':'Odile'}]}},{'type':'search_result',"
        "'source':'Odile','title':'Odile','content':[{'type':'text','text':'Odile'}]},{'type':'made_up',"
        "'name':'Odile','signature':'Odile','thinking':'Odile'},{'type':'text','text':{'Odile':'Odile'}}]}],"
        "'stop_sequences':['Odile'],'metadata':{'user_id':'Odile'}}";
    assert_only_the_name_changes(MESSAGES, body);
}

static void gemini_texts_are_found(void **state)
{
    (void)state;
    static const char body[] =
        "{'tools':[{'function_declarations':[{'name':'f','description':'Odile','parameters':{'type':'OBJECT',"
        "'any_of':[{'description':'Odile'}],'property_ordering':['a']}}]},{'googleSearch':{}}],"
        "'toolConfig':{'functionCallingConfig':{'mode':'ANY','allowedFunctionNames':['f']}},"
        "'system_instruction':{'parts':{'text':'Odile'}},'cachedContent':'cachedContents/1',"
        "'contents':[{'parts':[{'text':'Odile'},{'inline_data':{'mime_type':'image/png','data':'kept'}},"
        "{'fileData':{'fileUri':'https://x.example/Odile','displayName':'Odile'}}]},{'role':'model',"
        "'parts':[{'thought':true,'text':'kept','thought_signature':'kept'},{'thought':true,'text':'Odile'},"
        "{'text':'Odile','thoughtSignature':'kept'},{'functionCall':{'id':'c','name':'f',"
        "'args':{'Odile':'Odile'}}},{'executableCode':{'language':'PYTHON','code':'Odile'}}]},{'role':'user',"
        "'parts':[{'function_response':{'name':'f','response':{'Odile':'Odile'}}}]}],"
        "'safetySettings':[{'category':'HARM','threshold':'OFF'}],"
        "'generation_config':{'stop_sequences':['Odile'],'responseMimeType':'application/json',"
        "'thinkingConfig':{'thinkingLevel':'LOW'}}}";
    assert_only_the_name_changes(GEMINI, body);
}

static void gemini_count_texts_are_found(void **state)
{
    (void)state;
    static const char body[] =
        "{'generateContentRequest':{'model':'models/m','contents':[{'parts':[{'text':'Odile'}]}]}}";
    assert_only_the_name_changes("/v1/models/m:countTokens", body);
}

static void gemini_embeddings_texts_are_found(void **state)
{
    (void)state;
    static const char body[] = "{'requests':[{'model':'models/m','taskType':'CLUSTERING','title':'Odile',"
                               "'content':{'parts':[{'text':'Odile'}]}}]}";
    assert_only_the_name_changes("/v1beta/models/m:batchEmbedContents", body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wire_test(chat_texts_are_found),         wire_test(completions_texts_are_found),
        wire_test(moderations_texts_are_found),  wire_test(responses_texts_are_found),
        wire_test(anthropic_texts_are_found),    wire_test(gemini_texts_are_found),
        wire_test(gemini_count_texts_are_found), wire_test(gemini_embeddings_texts_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
