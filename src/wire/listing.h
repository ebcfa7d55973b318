/* Walks JSON along a dialect's tables, and lists the texts in it. Requests and replies share it, so that a reply's text
 * is the same text when it comes back. */
#ifndef SCRIM_WIRE_LISTING_H
#define SCRIM_WIRE_LISTING_H

#include "base/map.h"
#include "wire/field.h"
#include "wire/layers.h"
#include "wire/request.h"
#include "json/tree.h"

/* Where the walk is. A zeroed scope is in layer 0. */
typedef struct {
    size_t layer;
    text_origin origin;
    str key;
    bool in_group;
    size_t group;
    bool is_data; /* keys and numbers are texts */
    bool in_tool_call;
    bool is_left;      /* not to be restored */
    const node *tool;  /* its name */
    const node *block; /* that a note could replace */
} scope;

/* What goes with each request_text. */
typedef struct {
    size_t layer;
    size_t outer_layer;
    str token; /* in that layer: the string with its quotes, if it is a value in data */
    const node *tool;
    bool in_tool_call;
} text_source;

/* Set the first three fields and zero the rest. */
typedef struct {
    bool takes_snake_case;   /* for the names of tables that are in camelCase */
    const map *encrypted;    /* see listing_is_encrypted */
    map *encrypted_found;    /* gains what the schemas mark, unless it is NULL */
    layers layers;           /* the caller adds the roots */
    buf texts, sources;      /* request_text and text_source */
    buf unreads, blocks;     /* request_unread, and the str of the block around each */
    buf models, credentials; /* str, in layer 0 */
    buf visits;              /* work space */
} listing;

/* Lists `value` as `row` says. `owner` is the object that holds it, or NULL. */
MUST_USE scrim_status listing_walk(listing *l, scope s, const field *row, const node *owner, const node *value,
                                   scrim_error *err);

/* Lists free-form JSON. */
MUST_USE scrim_status listing_walk_free(listing *l, scope s, const node *value, scrim_error *err);

/* Lists the text of a whole layer, or for a side text the JSON in it. */
MUST_USE scrim_status listing_add_layer(listing *l, scope s, size_t layer, scrim_error *err);

/* Whether a tool's schema marks that argument `encrypted`. */
bool listing_is_encrypted(const map *encrypted, const char *tool, str argument);

/* Local model servers make up a short signature, such as a UUID, for thinking that no provider has seen. */
bool listing_is_signature(const node *value);

/* They also put plain words where a provider puts ciphertext. */
bool listing_is_ciphertext(const node *value);

/* The member of that name, also in snake_case if the listing takes that. */
const node *listing_member(const listing *l, const node *object, const char *name);

void listing_free(listing *l);

/* ---- For the walk's own files ---- */

/* The key of a member, as tables spell it. */
node_word listing_name(const listing *l, const node *member);

MUST_USE scrim_status listing_add_string(listing *l, scope s, const node *string, scrim_error *err);
MUST_USE scrim_status listing_add_unread(listing *l, scope s, str bytes, const char *noun, scrim_error *err);

/* Lists a member that no row names. */
MUST_USE scrim_status listing_walk_unknown(listing *l, scope s, const node *member, scrim_error *err);

/* Lists a tool's input, which if `may_hold_json` can be JSON in a string. */
MUST_USE scrim_status listing_walk_input(listing *l, scope s, const node *value, bool may_hold_json, scrim_error *err);

MUST_USE scrim_status listing_mark_encrypted(listing *l, const node *tool, const node *schema, scrim_error *err);

/* A string that is a data: URL or else a text; and one that may also be bare base64 of `media_type`. */
MUST_USE scrim_status listing_add_url(listing *l, scope s, const node *string, scrim_error *err);
MUST_USE scrim_status listing_add_base64(listing *l, scope s, const node *string, const char *media_type,
                                         scrim_error *err);

#endif
