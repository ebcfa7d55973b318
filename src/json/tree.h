/* Scans JSON into nodes that point into the input, so that it can be edited in place. It is strict: RFC 8259 in UTF-8,
 * with no key twice in an object. Lone surrogates, \u0000 and numbers of any size are valid. */
#ifndef SCRIM_JSON_TREE_H
#define SCRIM_JSON_TREE_H

#include "base/buf.h"
#include "json/node.h"

enum { TREE_MAX_DEPTH = 256, TREE_MAX_NODES = 1 << 22 };

/* A zeroed tree is empty. */
typedef struct {
    buf nodes;
    buf keys; /* work space */
    /* Set it for input with millions of numbers. An array that starts with one then has no children, ends at the next
     * bracket, and is checked only by numbers_read. */
    bool folds_numbers;
} tree;

/* Replaces what `t` held. It borrows `input`. Malformed input is SCRIM_ERR_TEXT, and input past a limit
 * SCRIM_ERR_LIMIT. The message names the input as `name`, and gives an offset. */
MUST_USE scrim_status tree_scan(tree *t, str input, const char *name, scrim_error *err);

/* After a scan that succeeded. */
static inline const node *tree_root(const tree *t)
{
    return BUF_ITEMS(&t->nodes, const node);
}

void tree_free(tree *t);

/* The length of the JSON number that `bytes` start with, or 0. */
size_t tree_number_len(str bytes);

#endif
