/* What a tokenizer gives and an encoder takes. */
#ifndef SCRIM_TOKENIZER_TOKEN_H
#define SCRIM_TOKENIZER_TOKEN_H

#include <stdint.h>

/* A layout is 5 times the gap before the token, plus its shape. */
enum { TOKEN_LAYOUTS = 25 };

typedef struct {
    uint32_t id;
    uint32_t layout; /* stands for the white space that Unigram drops; 0 from BPE */
    uint32_t start;  /* bytes of the original text, on character edges: tokens of one character share its range */
    uint32_t end;
} token;

#endif
