/* One value of a scanned JSON document, with its bytes in the input. Functions that look something up accept NULL and
 * a node of the wrong kind, and then find nothing. */
#ifndef SCRIM_JSON_NODE_H
#define SCRIM_JSON_NODE_H

#include "base/str.h"

#include <stdint.h>

typedef enum { NODE_NULL, NODE_FALSE, NODE_TRUE, NODE_NUMBER, NODE_STRING, NODE_ARRAY, NODE_OBJECT } node_kind;

/* Nodes lie in one array, and a member's key lies just before its value. */
typedef struct {
    const char *ptr;
    uint32_t len;  /* with quotes or brackets */
    int32_t first; /* from here to the first child; 0 if there is none */
    int32_t next;  /* from here to the next sibling; 0 if there is none */
    uint8_t kind;
    bool has_escapes;
} node;

static inline bool node_is(const node *n, node_kind kind)
{
    return n != NULL && n->kind == kind;
}

static inline str node_bytes(const node *n)
{
    return (str){n->ptr, n->len};
}

/* What lies between the quotes or brackets. */
static inline str node_inside(const node *n)
{
    return (str){n->ptr + 1, n->len - 2};
}

static inline bool node_is_filled_string(const node *n)
{
    return node_is(n, NODE_STRING) && n->len > 2;
}

/* An array's elements come in order, and an object's values in the order of their keys' characters. */
static inline const node *node_first(const node *n)
{
    return n != NULL && n->first != 0 ? n + n->first : NULL;
}

static inline const node *node_next(const node *child)
{
    return child->next != 0 ? child + child->next : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared. */
#define NODE_EACH(child, parent)                                                                                       \
    for (const node *child = node_first(parent); (child) != NULL; (child) = node_next(child))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const node *node_key(const node *member)
{
    return member - 1;
}

/* Orders two strings by their characters, however those are spelt. */
int node_compare(const node *a, const node *b);

/* `text`, here and below, is one that needs no escapes. */
bool node_says(const node *string, const char *text);
const node *node_member(const node *object, const char *text);

/* A name or the like, decoded. It is empty unless the node is a string of ASCII that fits. */
typedef struct {
    char text[136];
} node_word;

node_word node_read_word(const node *string);

/* A whole number below a billion, or else `otherwise`. */
size_t node_index(const node *number, size_t otherwise);

#endif
