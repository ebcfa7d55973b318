/* Cuts text into the parts that BPE never merges across. */
#ifndef SCRIM_TOKENIZER_BPE_SPLIT_H
#define SCRIM_TOKENIZER_BPE_SPLIT_H

#include "tokenizer/bpe_tables.h"

#include <pcre2.h>

/* Use from one thread at a time. A zeroed splitter leaves text whole. */
typedef struct {
    pcre2_code *pattern;
    pcre2_match_data *match;
    pcre2_match_context *limits;
} splitter;

/* `out` is zeroed, and must be closed even after a failure. */
MUST_USE scrim_status splitter_open(splitter *out, split_kind kind, scrim_error *err);
void splitter_close(splitter *s);

/* Sets `*end` past the part that begins at `start`, a character's edge below text.len. The text must be valid UTF-8. */
MUST_USE scrim_status splitter_next(splitter *s, size_t *end, str text, size_t start, scrim_error *err);

#endif
