#include "gateway/api/call.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

enum { REAL_DIGITS = 9 }; /* enough to tell any two floats apart */

/* The size comes from the allocator, so that blocks from before the change can be freed too. */
static void wipe_and_free(void *block)
{
    if (block != NULL) {
        sodium_memzero(block, malloc_usable_size(block));
    }
    free(block);
}

void call_wipe_json(void)
{
    json_set_alloc_funcs(malloc, wipe_and_free);
}

/* Jansson's own messages quote the input, so none is passed on. */
scrim_status call_parse(call *c, size_t flags, scrim_error *err)
{
    json_error_t why;
    str body = buf_view(&c->body);
    const str order_mark = STR("\xEF\xBB\xBF");
    body = str_slice(body, str_starts_with(body, order_mark) ? order_mark.len : 0, body.len);
    c->parsed = json_loadb(body.ptr, body.len, JSON_REJECT_DUPLICATES | flags, &why);
    if (c->parsed != NULL) {
        return SCRIM_OK;
    }
    const char *cause = "is not JSON in UTF-8";
    if (json_error_code(&why) == json_error_null_character) {
        cause = "holds a NUL";
    } else if (json_error_code(&why) == json_error_duplicate_key) {
        cause = "has a key twice";
    } else if (str_starts_with(str_from(why.text), STR("invalid Unicode '"))) {
        cause = "has a string with half of a surrogate pair";
    }
    return error_set(err, SCRIM_ERR_TEXT, "the body %s, near byte %d", cause, why.position);
}

scrim_status call_read(call *c, const char *shape, scrim_error *err, const char *format, ...)
{
    TRY(c->parsed == NULL ? call_parse(c, 0, err) : SCRIM_OK);
    va_list args;
    va_start(args, format);
    int failed = json_vunpack_ex(c->parsed, NULL, 0, format, args);
    va_end(args);
    return failed == 0 ? SCRIM_OK : error_set(err, SCRIM_ERR_ARGUMENT, "the body must be %s", shape);
}

scrim_status call_borrow_detector(call *c, detector_work *work, void *context, scrim_error *err)
{
    return screen_lend_detector(c->shared->options.screen, work, context, client_watch_of(c->client), err);
}

static int append_piece(const char *bytes, size_t len, void *context)
{
    return buf_append(context, (str){bytes, len}, NULL) == SCRIM_OK ? 0 : -1;
}

scrim_status call_answer(call *c, json_t *value, scrim_error *err)
{
    int failed = json_dump_callback(value, append_piece, &c->answer, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
    json_decref(value);
    return failed == 0 ? buf_append(&c->answer, STR("\n"), err) : error_no_memory(err);
}

scrim_status array_push(json_t *array, json_t *value, scrim_error *err)
{
    return json_array_append_new(array, value) == 0 ? SCRIM_OK : error_no_memory(err);
}
