/* Values that are found in text by keyed hash and length alone, so that none is held. */
#ifndef SCRIM_DETECT_HASHED_SET_H
#define SCRIM_DETECT_HASHED_SET_H

#include "base/map.h"

/* Its first three bytes are a fingerprint, which a search can work out for any run of bytes in a few steps. */
typedef struct {
    unsigned char bytes[16];
} value_hash;

/* Set `key`, and zero the rest. */
typedef struct {
    value_hash key;
    map index_of; /* from a hash to its place in `findings` */
    buf findings; /* what each value is found as */
    buf lengths;  /* that its values have, rising */
    buf filter;   /* a bit for each fingerprint */
} hashed_set;

void hashed_set_free(hashed_set *set);

value_hash hashed_set_hash(const hashed_set *set, str value);

/* Adds the value of that hash, unless it is there. `as` runs from 0 to its length. A value that holds a line break or
 * starts with a blank is never found. */
MUST_USE scrim_status hashed_set_add(hashed_set *set, value_hash hash, const scrim_finding *as, scrim_error *err);

/* Whether it is there. If so, `*index` is its place in the order of adding. */
bool hashed_set_find(const hashed_set *set, size_t *index, value_hash hash);

/* Appends a finding for each value that starts in bytes [start, end) of `text` and stands as a whole word. */
MUST_USE scrim_status hashed_set_search(const hashed_set *set, buf *findings, str text, size_t start, size_t end,
                                        scrim_error *err);

/* 0 for an empty set. */
size_t hashed_set_longest(const hashed_set *set);

#endif
