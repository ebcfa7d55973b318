/* Follows the tables. */
#include "wire/listing.h"

#include "json/escape.h"

#include <ctype.h>
#include <stdlib.h>

static const text_origin voice_origins[] = {
    [VOICE_SYSTEM] = ORIGIN_SYSTEM, [VOICE_USER] = ORIGIN_USER, [VOICE_ASSISTANT] = ORIGIN_ASSISTANT,
    [VOICE_TOOL] = ORIGIN_TOOL,     [VOICE_SIDE] = ORIGIN_SIDE,
};

static const struct {
    const char *roles;
    text_origin origin;
} speakers[] = {{"system developer", ORIGIN_SYSTEM}, {"user", ORIGIN_USER}, {"assistant model", ORIGIN_ASSISTANT}};

node_word listing_name(const listing *l, const node *member)
{
    node_word name = node_read_word(node_key(member));
    if (l->takes_snake_case) {
        char *to = name.text;
        for (const char *from = name.text; *from != '\0'; from++) {
            bool joins = *from == '_' && islower((unsigned char)from[1]);
            *to++ = (char)(joins ? toupper((unsigned char)*++from) : *from);
        }
        *to = '\0';
    }
    return name;
}

const node *listing_member(const listing *l, const node *object, const char *name)
{
    if (!l->takes_snake_case || !node_is(object, NODE_OBJECT)) {
        return node_member(object, name);
    }
    NODE_EACH (member, object) {
        node_word spelt = listing_name(l, member);
        if (strcmp(spelt.text, name) == 0) {
            return member;
        }
    }
    return NULL;
}

static node_word type_of(const node *object)
{
    const node *type = node_member(object, "type");
    if (type != NULL && type->kind != NODE_NULL) {
        return node_read_word(type);
    }
    /* Gemini's parts have no type. */
    return node_is(node_member(object, "thought"), NODE_TRUE) ? (node_word){"thought"} : (node_word){"-"};
}

static const field *resume(const field *row)
{
    return row->names != NULL ? row : row->inside;
}

typedef struct {
    size_t rank; /* of its row */
    size_t order;
    const field *row;
    const node *member;
} visit;

static visit find_row(const field *table, const char *name, const char *type)
{
    visit v = {0};
    for (v.row = resume(table); v.row != NULL; v.row = resume(v.row + 1), v.rank++) {
        bool is_named = v.row->names[0] == '*' || field_words_have(v.row->names, name);
        if (is_named && (v.row->when == NULL || field_words_have(v.row->when, type))) {
            break;
        }
    }
    return v;
}

static bool knows_type(const field *table, const char *type)
{
    bool has_types = false;
    for (const field *row = table; row->names != NULL; row++) {
        if (row->when != NULL && field_words_have(row->when, type)) {
            return true;
        }
        has_types |= row->when != NULL;
    }
    return !has_types;
}

static int compare_visits(const void *left, const void *right)
{
    const visit *a = left;
    const visit *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

/* Pushes the object's members on l->visits, in the order of their rows. */
static scrim_status plan_visits(listing *l, const field *table, const node *object, const char *type, scrim_error *err)
{
    size_t first = BUF_COUNT(&l->visits, visit);
    size_t count = 0;
    NODE_EACH (member, object) {
        node_word name = listing_name(l, member);
        visit v = find_row(table, name.text, type);
        v.order = count++;
        v.member = member;
        TRY(BUF_PUSH(&l->visits, v, err));
    }
    if (count > 1) {
        qsort(BUF_ITEMS(&l->visits, visit) + first, count, sizeof(visit), compare_visits);
    }
    return SCRIM_OK;
}

static scope not_the_users(scope s)
{
    s.origin = s.origin == ORIGIN_USER ? ORIGIN_TOOL : s.origin;
    return s;
}

static scope with_speaker(scope s, const node *message)
{
    const node *role = node_member(message, "role");
    node_word word = node_read_word(role);
    s.origin = node_is_filled_string(role) ? ORIGIN_TOOL : s.origin;
    for (size_t i = 0; i < COUNT(speakers); i++) {
        s.origin = field_words_have(speakers[i].roles, word.text) ? speakers[i].origin : s.origin;
    }
    return s;
}

static bool is_keyword(const node *string)
{
    str raw = node_inside(string);
    node_word word = string->has_escapes ? node_read_word(string) : (node_word){0};
    str text = word.text[0] != '\0' ? str_from(word.text) : raw;
    for (size_t i = 0; i < text.len; i++) {
        if (!isalnum((unsigned char)text.ptr[i]) && strchr("_-.:/+=#|", text.ptr[i]) == NULL) {
            return false;
        }
    }
    return true;
}

bool listing_is_signature(const node *value)
{
    enum { SIGNATURE_MIN_BYTES = 64 };
    return node_is(value, NODE_STRING) && node_inside(value).len >= SIGNATURE_MIN_BYTES;
}

bool listing_is_ciphertext(const node *value)
{
    str raw = node_is(value, NODE_STRING) ? node_inside(value) : STR("");
    for (size_t at = 0; at < raw.len;) {
        int32_t c = value->has_escapes ? escape_next(raw, &at) : (unsigned char)raw.ptr[at++];
        if (c <= ' ' || c > '~' || c == '@') {
            return false;
        }
    }
    return raw.len > 0;
}

static bool is_signed(const listing *l, const node *owner)
{
    return listing_is_signature(node_member(owner, "signature")) ||
           listing_is_ciphertext(node_member(owner, "encrypted_content")) ||
           node_is_filled_string(listing_member(l, owner, "thoughtSignature"));
}

/* Claude Code's line for billing, which the provider must find as it was. */
static bool is_attribution(const node *block)
{
    const node *text = node_member(block, "text");
    return node_is(text, NODE_STRING) && !text->has_escapes &&
           str_starts_with(node_inside(text), STR("x-anthropic-billing-header:"));
}

static bool is_token_ids(const node *array)
{
    NODE_EACH (element, array) {
        if (element->kind != NODE_NUMBER) {
            return false;
        }
    }
    return node_first(array) != NULL;
}

static scrim_status walk_base64(listing *l, scope s, const field *row, const node *owner, const node *value,
                                scrim_error *err)
{
    const node *type = listing_member(l, owner, l->takes_snake_case ? "mimeType" : "media_type");
    node_word word = node_read_word(type);
    return listing_add_base64(l, s, value, type == NULL && row->media != NULL ? row->media : word.text, err);
}

static scrim_status walk_string(listing *l, scope s, const field *row, const node *owner, const node *value,
                                scrim_error *err)
{
    str bytes = node_bytes(value);
    switch (row->kind) {
    case FIELD_KEEP:
        return SCRIM_OK;
    case FIELD_WORD:
        return is_keyword(value) ? SCRIM_OK : listing_add_string(l, s, value, err);
    case FIELD_ENCRYPTED:
        return listing_is_ciphertext(value) ? SCRIM_OK : listing_add_string(l, s, value, err);
    case FIELD_MODEL:
        return BUF_PUSH(&l->models, bytes, err);
    case FIELD_URL:
        return listing_add_url(l, s, value, err);
    case FIELD_BASE64:
        return walk_base64(l, s, row, owner, value, err);
    case FIELD_FILE_ID:
        return is_keyword(value) ? listing_add_unread(l, s, node_inside(value), "a file", err)
                                 : listing_add_string(l, s, value, err);
    default:
        return listing_add_string(l, s, value, err);
    }
}

/* NOLINTBEGIN(misc-no-recursion): TREE_MAX_DEPTH bounds it. */
static scrim_status walk_object(listing *l, scope s, const field *table, const node *object, scrim_error *err)
{
    node_word type = type_of(object);
    size_t first = BUF_COUNT(&l->visits, visit);
    TRY(plan_visits(l, table, object, type.text, err));
    for (size_t i = first; i < BUF_COUNT(&l->visits, visit); i++) {
        visit v = BUF_ITEMS(&l->visits, visit)[i];
        if (v.row != NULL) {
            TRY(listing_walk(l, s, v.row, object, v.member, err));
            continue;
        }
        scope unknown = not_the_users(s);
        unknown.origin = s.origin == ORIGIN_ASSISTANT && !knows_type(table, type.text) ? ORIGIN_TOOL : unknown.origin;
        TRY(listing_walk_unknown(l, unknown, v.member, err));
    }
    l->visits.len = first * sizeof(visit);
    return SCRIM_OK;
}

static scrim_status walk_value(listing *l, scope s, const field *row, const node *owner, const node *value,
                               scrim_error *err);

static scrim_status walk_array(listing *l, scope s, const field *row, const node *owner, const node *array,
                               scrim_error *err)
{
    if ((row->kind == FIELD_PROMPT && is_token_ids(array)) ||
        (row->kind == FIELD_TOKENS && node_first(array) != NULL)) {
        s.block = NULL;
        return listing_add_unread(l, s, node_bytes(array), "token ids", err);
    }
    bool holds_blocks = row->kind == FIELD_CONTENT || row->kind == FIELD_RESULT;
    NODE_EACH (element, array) {
        if (row->kind == FIELD_SYSTEM && element == node_first(array) && is_attribution(element)) {
            static const field attribution_fields[] = {
                {"type text", FIELD_KEEP}, {"cache_control", FIELD_WORD, .inside = setting_fields}, {0}};
            TRY(walk_object(l, s, attribution_fields, element, err));
            continue;
        }
        s.block = holds_blocks ? element : NULL;
        TRY(walk_value(l, s, row, owner, element, err));
    }
    return SCRIM_OK;
}

static scrim_status walk_map(listing *l, scope s, const field *table, const node *object, scrim_error *err)
{
    field row = {.kind = FIELD_OBJECT, .inside = table};
    NODE_EACH (member, object) {
        TRY(walk_value(l, s, &row, NULL, member, err));
    }
    return SCRIM_OK;
}

static scrim_status walk_value(listing *l, scope s, const field *row, const node *owner, const node *value,
                               scrim_error *err)
{
    if (value->kind == NODE_STRING) {
        return walk_string(l, s, row, owner, value, err);
    }
    if (value->kind == NODE_ARRAY) {
        return walk_array(l, s, row, owner, value, err);
    }
    if (value->kind == NODE_OBJECT && row->inside != NULL) {
        s = row->kind == FIELD_MESSAGE ? with_speaker(s, value) : s;
        return (row->kind == FIELD_MAP ? walk_map : walk_object)(l, s, row->inside, value, err);
    }
    s.is_data |= row->kind == FIELD_TEXT || row->kind == FIELD_SAID || row->kind == FIELD_CONTENT;
    bool is_setting = row->kind == FIELD_WORD && value->kind == NODE_NUMBER;
    return is_setting ? SCRIM_OK : listing_walk_free(l, not_the_users(s), value, err);
}

/* The scope for what a row holds. */
static scope enter_row(scope s, const field *row, const node *owner)
{
    bool is_speech = row->kind == FIELD_SAID || row->kind == FIELD_CONTENT || row->kind == FIELD_MESSAGE;
    s = is_speech ? s : not_the_users(s);
    s.origin = row->voice != VOICE_SAME ? voice_origins[row->voice] : s.origin;
    s.is_data |= row->kind == FIELD_RESULT || row->kind == FIELD_DATA;
    s.is_left |= row->kind == FIELD_REASONING || row->kind == FIELD_ENCRYPTED;
    /* A note could not stand for the whole of a tool's result. */
    s.block = row->kind == FIELD_RESULT ? NULL : s.block;
    if (row->kind == FIELD_INPUT || row->kind == FIELD_ARGUMENTS || row->kind == FIELD_ACTION) {
        const node *name = node_member(owner, "name");
        s.in_tool_call = true;
        s.tool = owner == NULL ? s.tool : name != NULL ? name : node_member(owner, "type");
    }
    return s;
}

scrim_status listing_walk(listing *l, scope s, const field *row, const node *owner, const node *value, scrim_error *err)
{
    static const field schema_row = {.kind = FIELD_OBJECT, .inside = schema_fields};
    s = enter_row(s, row, owner);
    str bytes = node_bytes(value);
    switch (row->kind) {
    case FIELD_SKIP:
        return SCRIM_OK;
    case FIELD_SECRET:
        return BUF_PUSH(&l->credentials, bytes, err);
    case FIELD_SIGNED:
    case FIELD_REASONING:
        return s.origin == ORIGIN_ASSISTANT && is_signed(l, owner) ? SCRIM_OK
                                                                   : walk_value(l, s, row, owner, value, err);
    case FIELD_DATA:
        return listing_walk_free(l, s, value, err);
    case FIELD_INPUT:
    case FIELD_ARGUMENTS:
        return listing_walk_input(l, s, value, row->kind == FIELD_ARGUMENTS, err);
    case FIELD_SCHEMA:
        TRY(listing_mark_encrypted(l, node_member(owner, "name"), value, err));
        return walk_value(l, s, &schema_row, owner, value, err);
    default:
        return walk_value(l, s, row, owner, value, err);
    }
}
/* NOLINTEND(misc-no-recursion) */
