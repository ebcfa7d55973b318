/* The playground's routes: a text masked as in a request, and a reply restored. */
#include "gateway/console/endpoints.h"
#include "gateway/console/shown.h"

enum { PLAYGROUND_BODY_BYTES = 1 << 20 };

static scrim_status read_text(call *c, str *out, scrim_error *err)
{
    return call_read(c, "{\"text\": string}", err, "{ss%}", "text", &out->ptr, &out->len);
}

static scrim_status try_text(call *c, scrim_error *err)
{
    json_auto_t *texts = json_array();
    str text;
    gate_decision decided;
    TRY(read_text(c, &text, err));
    if (text.len == 0) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the text is empty");
    }
    TRY(screen_try(c->shared->options.screen, &decided, text, collect_masked, texts, err));
    return call_answer(c,
                       json_pack("{ss ss? sO}", "action", action_name(decided.action), "reason", decided.reason,
                                 "masked", json_array_get(texts, 0)),
                       err);
}

static scrim_status restore_text(call *c, scrim_error *err)
{
    CLEANUP(buf_free) buf restored = {0};
    str text;
    TRY(read_text(c, &text, err));
    TRY(screen_try_restore(c->shared->options.screen, &restored, text, err));
    return call_answer(c, json_pack("{ss%}", "text", buf_view(&restored).ptr, restored.len), err);
}

const endpoint playground_endpoints[] = {
    {"POST", CONSOLE_API "try", ACCESS_TOKEN, PLAYGROUND_BODY_BYTES, try_text, NULL},
    {"POST", CONSOLE_API "restore", ACCESS_TOKEN, PLAYGROUND_BODY_BYTES, restore_text, NULL},
    {0},
};
