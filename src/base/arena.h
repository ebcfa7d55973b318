/* Allocations that end together. A zeroed arena is empty. It is for weights and work space and wipes nothing: text
 * belongs in a buf. */
#ifndef SCRIM_BASE_ARENA_H
#define SCRIM_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct arena_block *blocks;
    bool failed; /* an allocation gave NULL, so a run of them needs only one check */
} arena;

/* Zeroed memory on a cache line's edge, or NULL if the product overflows or memory is out. Pages that are never
 * touched cost nothing. */
void *arena_array(arena *a, size_t count, size_t item_bytes);

void arena_free(arena *a);

#endif
