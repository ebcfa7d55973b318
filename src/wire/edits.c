#include "wire/layer_parts.h"

#include <stdlib.h>

typedef struct {
    size_t layer;
    str old;
    size_t start, end; /* of the replacement, in the list's bytes */
} edit;

scrim_status edits_add(edits *e, size_t layer, str old, str replacement, scrim_error *err)
{
    edit item = {.layer = layer, .old = old, .start = e->bytes.len, .end = e->bytes.len + replacement.len};
    TRY(buf_append(&e->bytes, replacement, err));
    return BUF_PUSH(&e->items, item, err);
}

static str replacement_of(const edits *e, const edit *item)
{
    return str_slice(buf_view(&e->bytes), item->start, item->end);
}

static scrim_status copy(edits *to, const edits *from, const edit *items, size_t n_items, scrim_error *err)
{
    for (size_t i = 0; i < n_items; i++) {
        TRY(edits_add(to, items[i].layer, items[i].old, replacement_of(from, &items[i]), err));
    }
    return SCRIM_OK;
}

scrim_status edits_add_all(edits *e, const edits *more, scrim_error *err)
{
    return copy(e, more, BUF_ITEMS(&more->items, edit), BUF_COUNT(&more->items, edit), err);
}

static int compare_edits(const void *left, const void *right)
{
    const edit *a = left;
    const edit *b = right;
    if (a->layer != b->layer) {
        return a->layer < b->layer ? -1 : 1;
    }
    if (a->old.ptr != b->old.ptr) {
        return a->old.ptr < b->old.ptr ? -1 : 1;
    }
    if (a->old.len != b->old.len) {
        return a->old.len < b->old.len ? -1 : 1;
    }
    return (a->start > b->start) - (a->start < b->start);
}

static void sort(edits *e)
{
    if (e->items.len > 0) {
        qsort(e->items.ptr, BUF_COUNT(&e->items, edit), sizeof(edit), compare_edits);
    }
}

/* The sorted edits of one layer. */
typedef struct {
    const edits *list;
    const edit *items;
    size_t n_items;
} run;

static scrim_status apply(buf *out, str text, run r, scrim_error *err)
{
    size_t at = 0;
    for (size_t i = 0; i < r.n_items; i++) {
        size_t start = (size_t)(r.items[i].old.ptr - text.ptr);
        if (start >= at) {
            TRY(buf_append(out, str_slice(text, at, start), err));
            TRY(buf_append(out, replacement_of(r.list, &r.items[i]), err));
            at = start + r.items[i].old.len;
        }
    }
    return buf_append(out, str_slice(text, at, text.len), err);
}

static scrim_status add_to_parent(edits *to, const layer_parts *l, str old, str text, scrim_error *err)
{
    edit item = {.layer = l->parent, .old = old, .start = to->bytes.len};
    TRY(layer_encode(l, &to->bytes, text, err));
    item.end = to->bytes.len;
    return BUF_PUSH(&to->items, item, err);
}

static scrim_status lift_run(edits *to, const layer_parts *l, run r, scrim_error *err)
{
    if (l->kind == LAYER_BASE64) {
        CLEANUP(buf_free) buf edited = {0};
        TRY(apply(&edited, l->text, r, err));
        return add_to_parent(to, l, l->raw, buf_view(&edited), err);
    }
    escape_cursor cursor = {0};
    for (size_t i = 0, at = 0; i < r.n_items; i++) {
        size_t start = (size_t)(r.items[i].old.ptr - l->text.ptr);
        if (start >= at) {
            at = start + r.items[i].old.len;
            size_t raw_start = layer_seek(l, &cursor, start);
            str old = str_slice(l->raw, raw_start, layer_seek(l, &cursor, at));
            TRY(add_to_parent(to, l, old, replacement_of(r.list, &r.items[i]), err));
        }
    }
    return SCRIM_OK;
}

/* Turns the edits of the layers at `depth` into edits of their parents. */
static scrim_status lift(edits *e, const layers *ls, size_t depth, scrim_error *err)
{
    CLEANUP(edits_free) edits old = *e;
    *e = (edits){0};
    sort(&old);
    const edit *items = BUF_ITEMS(&old.items, edit);
    size_t n_items = BUF_COUNT(&old.items, edit);
    for (size_t start = 0, end = 0; start < n_items; start = end) {
        while (end < n_items && items[end].layer == items[start].layer) {
            end++;
        }
        const layer_parts *l = layer_at(ls, items[start].layer);
        run r = {&old, items + start, end - start};
        TRY(l->depth == depth ? lift_run(e, l, r, err) : copy(e, &old, r.items, r.n_items, err));
    }
    return SCRIM_OK;
}

scrim_status edits_write(const edits *e, buf *out, const layers *ls, size_t root, scrim_error *err)
{
    CLEANUP(edits_free) edits work = {0};
    size_t depth = 0;
    for (size_t i = 0; i < BUF_COUNT(&e->items, edit); i++) {
        const edit *item = BUF_ITEMS(&e->items, edit) + i;
        if (layer_at(ls, item->layer)->root == root) {
            depth = max_size(depth, layers_depth(ls, item->layer));
            TRY(copy(&work, e, item, 1, err));
        }
    }
    for (; depth > 0; depth--) {
        TRY(lift(&work, ls, depth, err));
    }
    sort(&work);
    run all = {&work, BUF_ITEMS(&work.items, edit), BUF_COUNT(&work.items, edit)};
    TRY(buf_reserve(out, layers_text(ls, root).len, err));
    return apply(out, layers_text(ls, root), all, err);
}

void edits_free(edits *e)
{
    buf_free(&e->items);
    buf_free(&e->bytes);
}
