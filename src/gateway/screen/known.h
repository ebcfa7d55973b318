/* Values that were restored, and credentials. They come back with nothing around them that gives them away, in a
 * summary or a subagent's prompt, and are then found by hash and length alone. Threads may share them. */
#ifndef SCRIM_GATEWAY_SCREEN_KNOWN_H
#define SCRIM_GATEWAY_SCREEN_KNOWN_H

#include "detect/hashed_set.h"
#include "detect/repeats.h"
#include "gateway/screen/history.h"
#include "gateway/screen/marks.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    history *history;
    int64_t position; /* up to which the history has been read */
    hashed_set set;
    buf notes; /* for each of the set */
} known;

/* Borrows `h`. */
void known_init(known *k, history *h);
void known_free(known *k);

/* Takes in what has been committed, by any gateway, since the last call. */
MUST_USE scrim_status known_refresh(known *k, scrim_error *err);

/* Adds to `b` the record of a value, with the kind and tag of `about`: unless it could not be a repeat, or its record
 * is fresh. `is_part` tells that it is only one of the parts that a value was split into. */
MUST_USE scrim_status known_note(known *k, history_batch *b, str value, const mark *about, bool is_part,
                                 scrim_error *err);

/* Whether `value` is known. If so, `out` has its kind, category and tag. */
bool known_describe(known *k, mark *out, str value);

/* Appends a finding for each place where one stands as a whole word. */
MUST_USE scrim_status known_search(known *k, buf *findings, str text, scrim_error *err);

#endif
