#include "gateway/api/fields.h"

enum { QUOTED_NAME_MAX_BYTES = 32 };

/* A key may be anything, so only one that looks like a field's name is quoted. */
static scrim_status refuse_unknown(const char *key, const named_choice *known, scrim_error *err)
{
    size_t len = strspn(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_");
    bool is_plain = key[len] == '\0' && len <= QUOTED_NAME_MAX_BYTES;
    CLEANUP(buf_free) buf names = {0};
    TRY(choice_list(&names, known, err));
    return error_set(err, SCRIM_ERR_ARGUMENT, "the field `%s` is unknown; use %s", is_plain ? key : "...", names.ptr);
}

scrim_status fields_parse(call *c, const named_choice *known, scrim_error *err)
{
    TRY(call_parse(c, JSON_ALLOW_NUL | JSON_DECODE_ANY, err));
    if (!json_is_object(c->parsed)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the body must be a JSON object");
    }
    for (void *at = json_object_iter(c->parsed); at != NULL && known != NULL;
         at = json_object_iter_next(c->parsed, at)) {
        const char *key = json_object_iter_key(at);
        const named_choice *field = choice_find(known, key);
        TRY(field == NULL || strcmp(field->name, key) != 0 ? refuse_unknown(key, known, err) : SCRIM_OK);
    }
    return SCRIM_OK;
}

scrim_status field_as_text(str *out, const json_t *value, const char *name, scrim_error *err)
{
    if (!json_is_string(value)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "`%s` %s", name, value == NULL ? "is missing" : "must be a string");
    }
    *out = str_from(json_string_value(value));
    if (out->len < json_string_length(value)) {
        return error_set(err, SCRIM_ERR_TEXT, "`%s` has a NUL at byte %zu, so it is not text", name, out->len);
    }
    return SCRIM_OK;
}

scrim_status field_read_name(const call *c, const char **out, const char *name, scrim_error *err)
{
    const json_t *value = json_object_get(c->parsed, name);
    if (value != NULL && !json_is_null(value)) {
        str text;
        TRY(field_as_text(&text, value, name, err));
        *out = text.ptr;
    }
    return SCRIM_OK;
}

scrim_status field_read_choice(const call *c, int *out, const char *name, const named_choice *choices, scrim_error *err)
{
    const char *given = NULL;
    TRY(field_read_name(c, &given, name, err));
    const named_choice *chosen = given != NULL ? choice_find(choices, given) : NULL;
    if (given != NULL && chosen == NULL) {
        CLEANUP(buf_free) buf names = {0};
        TRY(choice_list(&names, choices, err));
        return error_set(err, SCRIM_ERR_ARGUMENT, "`%s` must be %s", name, names.ptr);
    }
    *out = chosen != NULL ? chosen->value : *out;
    return SCRIM_OK;
}
