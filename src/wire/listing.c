/* Adds texts, and walks free-form JSON. */
#include "wire/listing.h"

#include "mask/placeholder.h"

#include <ctype.h>
#include <stdio.h>

/* Each level of JSON in a string costs a pass over it. */
enum { MAX_JSON_IN_STRINGS = 4, MIN_HEX_ID_BYTES = 32 };

static size_t n_texts(const listing *l)
{
    return BUF_COUNT(&l->texts, request_text);
}

static scrim_status add_text(listing *l, scope s, size_t layer, str token, bool is_number, scrim_error *err)
{
    request_text text = {.text = layers_text(&l->layers, layer),
                         .key = s.key.len > 0 ? s.key : STR(""),
                         .origin = s.origin,
                         .group = s.in_group ? s.group : n_texts(l),
                         .is_number = is_number,
                         .is_left = s.is_left};
    if (text.text.len == 0) {
        return SCRIM_OK;
    }
    if (n_texts(l) == REQUEST_MAX_TEXTS) {
        return error_set(err, SCRIM_ERR_LIMIT, "the body holds more than %d texts", REQUEST_MAX_TEXTS);
    }
    text_source source = {layer, s.layer, token, s.tool, s.in_tool_call};
    TRY(BUF_PUSH(&l->sources, source, err));
    return BUF_PUSH(&l->texts, text, err);
}

scrim_status listing_add_unread(listing *l, scope s, str bytes, const char *noun, scrim_error *err)
{
    request_unread unread = {.bytes = bytes, .noun = noun, .next_text = n_texts(l), .can_leave_out = s.block != NULL};
    str block = s.block != NULL ? node_bytes(s.block) : STR("");
    TRY(BUF_PUSH(&l->blocks, block, err));
    return BUF_PUSH(&l->unreads, unread, err);
}

/* A UUID or long hexadecimal number, as clients make up for sessions and devices. */
static bool is_bare_id(str text)
{
    static const char uuid[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    /* Codex counts a session's windows after a colon. */
    bool has_count = text.len > UUID_BYTES + 1 && text.len <= UUID_BYTES + 4 && text.ptr[UUID_BYTES] == ':';
    if (has_count && tree_number_len(str_slice(text, UUID_BYTES + 1, text.len)) == text.len - UUID_BYTES - 1) {
        text.len = UUID_BYTES;
    }
    bool is_uuid = text.len == UUID_BYTES && text.ptr[8] == '-';
    for (size_t i = 0; i < text.len; i++) {
        if (is_uuid && uuid[i] == '-' ? text.ptr[i] != '-' : !isxdigit((unsigned char)text.ptr[i])) {
            return false;
        }
    }
    return text.len >= MIN_HEX_ID_BYTES;
}

/* A key that could be a protocol's own. */
static bool is_identifier(str key)
{
    for (size_t i = 0; i < key.len; i++) {
        char c = key.ptr[i];
        if (!isalpha((unsigned char)c) && c != '_' && c != '$' && (i == 0 || !isdigit((unsigned char)c))) {
            return false;
        }
    }
    return true;
}

static scope in_group(const listing *l, scope s)
{
    s.group = s.in_group ? s.group : n_texts(l);
    s.in_group = true;
    return s;
}

/* Leaves `t` empty if the layer's text is not JSON. */
static scrim_status try_scan(const listing *l, tree *t, size_t layer, scrim_error *err)
{
    scrim_status status = tree_scan(t, layers_text(&l->layers, layer), "", NULL);
    if (status != SCRIM_OK) {
        tree_free(t);
    }
    return status == SCRIM_ERR_MEMORY ? error_no_memory(err) : SCRIM_OK;
}

/* NOLINTBEGIN(misc-no-recursion): TREE_MAX_DEPTH and MAX_JSON_IN_STRINGS bound it. */
static scrim_status add_layer(listing *l, scope s, size_t layer, str token, scrim_error *err)
{
    str text = layers_text(&l->layers, layer);
    if (s.origin != ORIGIN_SIDE) {
        return add_text(l, s, layer, token, false, err);
    }
    CLEANUP(tree_free) tree inner = {0};
    if (str_starts_with(text, STR("{")) && layers_depth(&l->layers, layer) <= MAX_JSON_IN_STRINGS) {
        TRY(try_scan(l, &inner, layer, err));
    }
    if (tree_root(&inner) == NULL) {
        return is_bare_id(text) ? SCRIM_OK : add_text(l, s, layer, token, false, err);
    }
    s.layer = layer;
    s.is_data = true;
    s.block = NULL;
    return listing_walk_free(l, s, tree_root(&inner), err);
}

scrim_status listing_add_layer(listing *l, scope s, size_t layer, scrim_error *err)
{
    return add_layer(l, s, layer, STR(""), err);
}

scrim_status listing_add_string(listing *l, scope s, const node *string, scrim_error *err)
{
    size_t layer;
    if (!node_is_filled_string(string)) {
        return SCRIM_OK;
    }
    TRY(layers_add(&l->layers, &layer, s.layer, LAYER_STRING, node_inside(string), err));
    return add_layer(l, s, layer, s.is_data && s.in_group ? node_bytes(string) : STR(""), err);
}

/* Lists the member's key if that may hold a value, and makes it the scope's. */
static scrim_status enter_member(listing *l, scope *s, const node *member, scrim_error *err)
{
    size_t layer;
    TRY(layers_add(&l->layers, &layer, s->layer, LAYER_STRING, node_inside(node_key(member)), err));
    str key = layers_text(&l->layers, layer);
    s->key = STR("");
    if (s->is_data || !is_identifier(key)) {
        TRY(listing_add_layer(l, *s, layer, err));
    }
    s->key = key;
    return SCRIM_OK;
}

scrim_status listing_walk_unknown(listing *l, scope s, const node *member, scrim_error *err)
{
    s = in_group(l, s);
    TRY(enter_member(l, &s, member, err));
    return listing_walk_free(l, s, member, err);
}

scrim_status listing_walk_free(listing *l, scope s, const node *value, scrim_error *err)
{
    s = in_group(l, s);
    s.block = NULL;
    if (value->kind == NODE_STRING) {
        return (s.is_data ? listing_add_string : listing_add_url)(l, s, value, err);
    }
    if (value->kind == NODE_NUMBER && s.is_data) {
        size_t layer;
        TRY(layers_add(&l->layers, &layer, s.layer, LAYER_NUMBER, node_bytes(value), err));
        return add_text(l, s, layer, STR(""), true, err);
    }
    NODE_EACH (child, value) {
        TRY((value->kind == NODE_OBJECT ? listing_walk_unknown : listing_walk_free)(l, s, child, err));
    }
    return SCRIM_OK;
}
/* NOLINTEND(misc-no-recursion) */

typedef struct {
    char text[2 * sizeof(node_word)];
} argument_name;

/* Empty if it is too long to have been marked. */
static argument_name name_argument(const char *tool, str argument)
{
    argument_name name = {0};
    if (argument.len > 0 && argument.len < sizeof(node_word)) {
        (void)snprintf(name.text, sizeof name.text, "%s\n%.*s", tool, (int)argument.len, argument.ptr);
    }
    return name;
}

bool listing_is_encrypted(const map *encrypted, const char *tool, str argument)
{
    if (encrypted->count == 0) {
        return false;
    }
    argument_name name = name_argument(tool, argument);
    return name.text[0] != '\0' && map_get(encrypted, NULL, str_from(name.text));
}

scrim_status listing_mark_encrypted(listing *l, const node *tool, const node *schema, scrim_error *err)
{
    const node *properties = node_member(schema, "properties");
    if (l->encrypted_found == NULL || !node_is(properties, NODE_OBJECT)) {
        return SCRIM_OK;
    }
    NODE_EACH (property, properties) {
        if (node_is(node_member(property, "encrypted"), NODE_TRUE)) {
            node_word key = node_read_word(node_key(property));
            node_word tool_name = node_read_word(tool);
            argument_name name = name_argument(tool_name.text, str_from(key.text));
            TRY(map_put(l->encrypted_found, str_from(name.text), 0, err));
        }
    }
    return SCRIM_OK;
}

static scrim_status walk_arguments(listing *l, scope s, const node *value, scrim_error *err)
{
    if (value->kind != NODE_OBJECT) {
        return listing_walk_free(l, s, value, err);
    }
    node_word tool = node_read_word(s.tool);
    s = in_group(l, s);
    NODE_EACH (member, value) {
        TRY(enter_member(l, &s, member, err));
        s.is_left = listing_is_encrypted(l->encrypted, tool.text, s.key);
        TRY(s.is_left && listing_is_ciphertext(member) ? SCRIM_OK : listing_walk_free(l, s, member, err));
        s.is_left = false;
    }
    return SCRIM_OK;
}

scrim_status listing_walk_input(listing *l, scope s, const node *value, bool may_hold_json, scrim_error *err)
{
    s.is_data = true;
    if (value->kind != NODE_STRING) {
        return walk_arguments(l, s, value, err);
    }
    size_t layer;
    CLEANUP(tree_free) tree inner = {0};
    TRY(layers_add(&l->layers, &layer, s.layer, LAYER_STRING, node_inside(value), err));
    TRY(may_hold_json ? try_scan(l, &inner, layer, err) : SCRIM_OK);
    if (tree_root(&inner) == NULL) {
        return listing_add_layer(l, s, layer, err);
    }
    s.layer = layer;
    return walk_arguments(l, s, tree_root(&inner), err);
}

void listing_free(listing *l)
{
    buf *all[] = {&l->texts, &l->sources, &l->unreads, &l->blocks, &l->models, &l->credentials, &l->visits};
    for (size_t i = 0; i < COUNT(all); i++) {
        buf_free(all[i]);
    }
    layers_free(&l->layers);
}
