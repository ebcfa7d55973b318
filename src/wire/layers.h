/* Edits through encodings. A document is a layer; so is the text of one of its strings, a string of the JSON in that
 * text, or what its base64 stands for. An edit of any layer is carried outwards, and changes no other byte. */
#ifndef SCRIM_WIRE_LAYERS_H
#define SCRIM_WIRE_LAYERS_H

#include "base/buf.h"

typedef enum {
    LAYER_PLAIN,  /* the same bytes */
    LAYER_STRING, /* what is between a JSON string's quotes */
    LAYER_NUMBER, /* a JSON number, which an edit turns into a string */
    LAYER_BASE64, /* of either alphabet; encoded anew if it is edited */
    LAYER_BYTES,  /* UTF-8, or else Latin-1 */
} layer_kind;

/* A zeroed one is empty. Layers are numbered from 0. */
typedef struct {
    buf items;
} layers;

/* Borrows `bytes`, and takes a copy. */
MUST_USE scrim_status layers_add_root(layers *ls, size_t *out, str bytes, scrim_error *err);
MUST_USE scrim_status layers_add_copy(layers *ls, size_t *out, str bytes, scrim_error *err);

/* Decodes `raw`, which is a part of the parent's text. Malformed base64 is SCRIM_ERR_TEXT, and sets no message. */
MUST_USE scrim_status layers_add(layers *ls, size_t *out, size_t parent, layer_kind kind, str raw, scrim_error *err);

/* It stays where it is until the layers are freed. */
str layers_text(const layers *ls, size_t layer);

/* How many encodings lie around it. */
size_t layers_depth(const layers *ls, size_t layer);

void layers_free(layers *ls);

/* A zeroed one is empty. */
typedef struct {
    buf items;
    buf bytes;
} edits;

/* Puts a copy of `replacement` in the place of `old`, which is a part of the layer's text. Edits may come in any order.
 * Insertions at one place keep theirs, and an edit that starts inside another is dropped. */
MUST_USE scrim_status edits_add(edits *e, size_t layer, str old, str replacement, scrim_error *err);

MUST_USE scrim_status edits_add_all(edits *e, const edits *more, scrim_error *err);

/* Appends the text of `root` with the edits of all layers inside it. */
MUST_USE scrim_status edits_write(const edits *e, buf *out, const layers *ls, size_t root, scrim_error *err);

void edits_free(edits *e);

#endif
