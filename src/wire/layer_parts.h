/* The inside of a layer, for layers.c and edits.c alone. */
#ifndef SCRIM_WIRE_LAYER_PARTS_H
#define SCRIM_WIRE_LAYER_PARTS_H

#include "wire/layers.h"
#include "json/escape.h"

typedef struct {
    str raw; /* in the parent's text */
    str text;
    buf storage; /* behind `text`, unless that is `raw` */
    size_t parent;
    size_t root;
    size_t depth;
    layer_kind kind;
} layer_parts;

static inline const layer_parts *layer_at(const layers *ls, size_t layer)
{
    return BUF_ITEMS(&ls->items, const layer_parts) + layer;
}

/* As escape_seek, for any layer that is not encoded anew. */
size_t layer_seek(const layer_parts *l, escape_cursor *c, size_t text);

/* Appends `text` as that layer's parent must have it. */
MUST_USE scrim_status layer_encode(const layer_parts *l, buf *out, str text, scrim_error *err);

#endif
