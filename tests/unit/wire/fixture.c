#include "wire/fixture.h"

#include <stdlib.h>

typedef struct {
    buf *bytes;
    request *request;
    reply *reply;
} owned;

static buf owned_things;

int fixture_end(void **state)
{
    (void)state;
    for (size_t i = 0; i < BUF_COUNT(&owned_things, owned); i++) {
        owned thing = BUF_ITEMS(&owned_things, owned)[i];
        if (thing.bytes != NULL) {
            buf_free(thing.bytes);
            free(thing.bytes);
        }
        request_close(thing.request);
        reply_close(thing.reply);
    }
    buf_free(&owned_things);
    return 0;
}

static void own(owned thing)
{
    assert_ok(BUF_PUSH(&owned_things, thing, &err));
}

buf *new_buf(void)
{
    buf *b = calloc(1, sizeof *b);
    own((owned){.bytes = b});
    return b;
}

str json(const char *text)
{
    buf *b = new_buf();
    assert_ok(buf_printf(b, &err, "%s", text));
    for (char *c = b->ptr; *c != '\0'; c++) {
        *c = (char)(*c == '\'' ? '"' : *c == '^' ? '\\' : *c);
    }
    return buf_view(b);
}

str replace_all(str text, const char *old, const char *fresh)
{
    buf *b = new_buf();
    for (size_t at = 0; at < text.len;) {
        bool is_here = str_starts_with(str_slice(text, at, text.len), str_from(old));
        assert_ok(buf_append(b, is_here ? str_from(fresh) : (str){text.ptr + at, 1}, &err));
        at += is_here ? strlen(old) : 1;
    }
    assert_ok(buf_printf(b, &err, "%s", ""));
    return buf_view(b);
}

bool holds(str text, const char *part)
{
    return memmem(text.ptr, text.len, part, strlen(part)) != NULL;
}

request *read_request(const char *path, const char *body)
{
    const route *r = route_find(STR("POST"), str_from(path), PROVIDER_OPENAI);
    request *req;
    assert_non_null(r);
    assert_ok(request_read(&req, r, json(body), &err));
    own((owned){.request = req});
    return req;
}

str list_texts(const request *req)
{
    static const char *const origins[] = {"system", "user", "assistant", "tool", "side"};
    buf *list = new_buf();
    size_t count;
    const request_text *texts = request_texts(req, &count);
    for (const request_text *t = texts; t != NULL && t < texts + count; t++) {
        assert_ok(buf_printf(list, &err, "%s%s:%.*s%s%s%.*s", t > texts ? "|" : "", origins[t->origin], (int)t->key.len,
                             t->key.ptr, t->key.len > 0 ? "=" : "", t->is_number ? "#" : "", (int)t->text.len,
                             t->text.ptr));
    }
    return buf_view(list);
}

void mask_texts(request *req)
{
    size_t count;
    const request_text *texts = request_texts(req, &count);
    for (size_t i = 0; i < count; i++) {
        str text = texts[i].text;
        assert_ok(texts[i].is_number ? request_edit(req, i, 0, text.len, STR("[N#]"), &err) : SCRIM_OK);
        for (size_t at = 0; at < text.len; at++) {
            bool is_here = str_starts_with(str_slice(text, at, text.len), STR("Odile"));
            assert_ok(is_here ? request_edit(req, i, at, at + strlen("Odile"), STR("[P]"), &err) : SCRIM_OK);
        }
    }
}

str write_request(const request *req, const char *note)
{
    buf *out = new_buf();
    assert_ok(request_write(req, out, note, &err));
    return buf_view(out);
}

static scrim_status look_up(void *context, buf *value, const placeholder *name, bool surely_ours, reply_place place,
                            scrim_error *error)
{
    (void)context;
    static const char *const values[][2] = {{NAME, "Odile Varnek"}, {CARD, "4532019876543215"}, {SECRET, "plum-7731"}};
    if (strstr(SECRET, name->text) != NULL && place.in_tool_call && str_equal(place.tool, STR("fetch"))) {
        return SCRIM_OK;
    }
    for (size_t i = 0; i < COUNT(values); i++) {
        if (strstr(values[i][0], name->text) != NULL) {
            return buf_append(value, str_from(values[i][1]), error);
        }
    }
    return surely_ours && place.in_tool_call ? error_set(error, SCRIM_ERR_VAULT, "the value is lost") : SCRIM_OK;
}

static scrim_status hear(void *context, const reply_echo *echo, scrim_error *error)
{
    for (size_t i = 0; i < echo->n_restorations; i++) {
        restoration r = echo->restorations[i];
        assert_true(holds(str_slice(echo->written, r.written_start, r.written_end), r.name.text));
        assert_in_range(r.end, r.start + 1, echo->restored.len);
    }
    TRY(buf_printf(context, error, "|%.*s", (int)echo->restored.len, echo->restored.ptr));
    return echo->n_restorations > 0 ? buf_printf(context, error, "<%.*s", (int)echo->written.len, echo->written.ptr)
                                    : SCRIM_OK;
}

relay start_relay(const char *path, const char *body)
{
    relay r = {.out = new_buf(), .echoes = new_buf()};
    assert_ok(
        reply_open(&r.reply, read_request(path, body), (restorer){SCRIM_STYLE_KEYED, look_up, hear, r.echoes}, &err));
    own((owned){.reply = r.reply});
    return r;
}

str feed(relay r, const char *bytes)
{
    size_t start = r.out->len;
    assert_ok(reply_feed(r.reply, r.out, json(bytes), &err));
    return str_slice(buf_view(r.out), start, r.out->len);
}

str restore(const char *path, const char *bytes)
{
    relay r = start_relay(path, "{}");
    (void)feed(r, bytes);
    assert_ok(reply_finish(r.reply, r.out, &err));
    return buf_view(r.out);
}
