/* A file that is read again and again, in blocks, each held to the hash that it had at opening. Otherwise a change
 * between finding and writing would let out text that was never scanned. */
#include "base/crypto.h"
#include "base/text_parts.h"

#include <unistd.h>

static uint64_t hash_block(const scrim_text *text, str block)
{
    uint64_t hash;
    (void)crypto_shorthash((unsigned char *)&hash, (const unsigned char *)block.ptr, block.len, text->hash_key);
    return hash;
}

/* Appends the `len` bytes at `offset` to text->storage, or fewer if the file ends first. `out` gets what came. */
static scrim_status read_at(scrim_text *text, str *out, size_t offset, size_t len, scrim_error *err)
{
    buf *b = &text->storage;
    TRY(buf_reserve(b, len, err));
    size_t done = 0;
    for (ssize_t n = 1; done < len && n != 0;) {
        n = pread(text->fd, b->ptr + b->len + done, len - done, (off_t)(offset + done));
        if (n < 0 && errno != EINTR) {
            return error_errno(err, "cannot read %s", text->name.ptr);
        }
        done += n > 0 ? (size_t)n : 0;
    }
    *out = (str){b->ptr + b->len, done};
    b->len += done;
    return SCRIM_OK;
}

static void keep_tail(buf *b, size_t len)
{
    memmove(b->ptr, b->ptr + b->len - len, len);
    b->len = len;
}

scrim_status text_file_index(scrim_text *text, scrim_error *err)
{
    TRY(crypto_start(err));
    crypto_shorthash_keygen(text->hash_key);
    size_t n_read = 0;
    for (bool is_last = false; !is_last;) {
        str block;
        TRY(read_at(text, &block, n_read, TEXT_BLOCK_BYTES, err));
        uint64_t hash = hash_block(text, block);
        TRY(BUF_PUSH(&text->block_hashes, hash, err));
        n_read += block.len;
        is_last = block.len < TEXT_BLOCK_BYTES;
        TRY(text_accept(text, buf_view(&text->storage), is_last, err));
        keep_tail(&text->storage, n_read - text->len);
    }
    return SCRIM_OK;
}

static scrim_status append_block(scrim_text *text, size_t index, scrim_error *err)
{
    size_t offset = index * TEXT_BLOCK_BYTES;
    size_t len = min_size(TEXT_BLOCK_BYTES, text->len - offset);
    str block;
    TRY(read_at(text, &block, offset, len, err));
    if (block.len != len || hash_block(text, block) != BUF_ITEMS(&text->block_hashes, uint64_t)[index]) {
        return error_set(err, SCRIM_ERR_IO, "%s changed while it was being read; try again, or use a copy",
                         text->name.ptr);
    }
    return SCRIM_OK;
}

scrim_status text_file_load(scrim_text *text, size_t start, size_t end, scrim_error *err)
{
    size_t first = start / TEXT_BLOCK_BYTES;
    size_t n_blocks = div_up(end, TEXT_BLOCK_BYTES) - first;
    text->held = STR("");
    text->storage.len = 0;
    TRY(buf_reserve(&text->storage, n_blocks * TEXT_BLOCK_BYTES, err));
    for (size_t i = 0; i < n_blocks; i++) {
        TRY(append_block(text, first + i, err));
    }
    text->held = buf_view(&text->storage);
    text->held_start = first * TEXT_BLOCK_BYTES;
    return SCRIM_OK;
}
