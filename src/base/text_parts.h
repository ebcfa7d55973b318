/* The inside of a scrim_text, for the text*.c files alone. */
#ifndef SCRIM_BASE_TEXT_PARTS_H
#define SCRIM_BASE_TEXT_PARTS_H

#include "base/text.h"

#include <sodium.h>

enum { TEXT_BLOCK_BYTES = 64 << 10, TEXT_MAX_HELD_BYTES = 1 << 30 };

struct scrim_text {
    buf name;     /* ends in a NUL */
    buf encoding; /* ends in a NUL; empty for UTF-8 */
    bool lossy;   /* the way back to that encoding gives other bytes than came in */
    size_t len;

    /* What is at hand: all of a text in memory, or some whole blocks of a file. */
    str held;
    size_t held_start;
    buf storage; /* behind `held`, unless that is borrowed */

    /* A file that is read in pieces. The hashes are keyed so that no change can be made to match them. */
    int fd; /* -1 for a text in memory */
    buf block_hashes;
    unsigned char hash_key[crypto_shorthash_KEYBYTES];
};

/* Checks `bytes`, which start at text->len, and moves that past them. Unless `is_last`, it stops short of up to three
 * bytes that may begin a character. */
MUST_USE scrim_status text_accept(scrim_text *text, str bytes, bool is_last, scrim_error *err);

/* Reads text->fd once through: checks it, and sets its length and hashes. */
MUST_USE scrim_status text_file_index(scrim_text *text, scrim_error *err);

/* Makes the blocks around bytes [start, end) the held ones. */
MUST_USE scrim_status text_file_load(scrim_text *text, size_t start, size_t end, scrim_error *err);

/* Takes an iconv name that converts both ways, or NULL. */
MUST_USE scrim_status text_set_encoding(scrim_text *text, const char *encoding, scrim_error *err);

/* Converts text->storage from the text's encoding to UTF-8, and sets text->lossy. */
MUST_USE scrim_status text_decode(scrim_text *text, scrim_error *err);

/* Fills the empty `out` with `utf8` in that encoding, or fails if it would not read back the same. */
MUST_USE scrim_status text_encode(buf *out, str utf8, const char *encoding, scrim_error *err);

#endif
