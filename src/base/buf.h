/* Growing bytes, or a growing array of one type. Memory is wiped when it is released, also on growth.
 * A zeroed buf is empty and has no cap. */
#ifndef SCRIM_BASE_BUF_H
#define SCRIM_BASE_BUF_H

#include "base/error.h"
#include "base/str.h"

typedef struct {
    char *ptr;
    size_t len;
    size_t capacity;
    size_t max_len; /* growing past it is SCRIM_ERR_LIMIT; 0 for no cap */
} buf;

/* Makes room for `extra` more bytes. On failure, here and below, the buf is unchanged. */
MUST_USE scrim_status buf_reserve(buf *b, size_t extra, scrim_error *err);

/* Sets the length to `count` items of `item_bytes`. What it adds is not initialised. */
MUST_USE scrim_status buf_resize(buf *b, size_t count, size_t item_bytes, scrim_error *err);

/* `bytes` must not point into `b`. */
MUST_USE scrim_status buf_append(buf *b, str bytes, scrim_error *err);

/* Appends formatted text, followed by a NUL that `len` does not count. */
MUST_USE __attribute__((format(printf, 3, 4))) scrim_status buf_printf(buf *b, scrim_error *err, const char *format,
                                                                       ...);

/* Leaves it empty and usable, with its cap. */
void buf_free(buf *b);

static inline str buf_view(const buf *b)
{
    return (str){b->ptr != NULL ? b->ptr : "", b->len};
}

/* A buf as an array. `item` is an lvalue. */
#define BUF_PUSH(b, item, err) buf_append((b), (str){(const char *)&(item), sizeof(item)}, (err))
#define BUF_ITEMS(b, type) ((type *)(void *)(b)->ptr)
#define BUF_COUNT(b, type) ((b)->len / sizeof(type))

#endif
