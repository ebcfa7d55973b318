/* Reads text as the words that Unigram cuts: split at white space, in NFKC, without invisible characters.
 * JSON's escapes and colour codes are read as base/shown.h says, or the model would not know a name among them. */
#ifndef SCRIM_TOKENIZER_WORDS_H
#define SCRIM_TOKENIZER_WORDS_H

#include "base/buf.h"
#include "tokenizer/token.h"

/* A normalised character. Its range is that of the original character with its combining marks. */
typedef struct {
    int32_t c;
    uint32_t start;
    uint32_t end;
} letter;

/* Set `text`, valid UTF-8 of under 4 GiB, and zero the rest. */
typedef struct {
    str text;
    size_t at;
    buf letters;   /* the current word */
    token_gap gap; /* before it */
} word_reader;

/* Moves to the next word; `letters` is empty after the last. A word may hold spaces that the text does not: those that
 * NFKC makes, and one for each non-joiner in Arabic script. */
MUST_USE scrim_status word_reader_next(word_reader *reader, scrim_error *err);

void word_reader_free(word_reader *reader);

#endif
