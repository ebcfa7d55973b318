#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { LINE_BYTES = 64 };

struct arena_block {
    struct arena_block *next;
};

void *arena_array(arena *a, size_t count, size_t item_bytes)
{
    size_t n_bytes;
    struct arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, item_bytes, &n_bytes) && n_bytes < SIZE_MAX / 2) {
        block = calloc(1, sizeof *block + LINE_BYTES + n_bytes);
    }
    if (block == NULL) {
        a->failed = true;
        return NULL;
    }
    block->next = a->blocks;
    a->blocks = block;
    char *start = (char *)(block + 1);
    return start + (LINE_BYTES - (uintptr_t)start % LINE_BYTES);
}

void arena_free(arena *a)
{
    while (a->blocks != NULL) {
        struct arena_block *next = a->blocks->next;
        free(a->blocks);
        a->blocks = next;
    }
    a->failed = false;
}
