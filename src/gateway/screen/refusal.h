/* Clients keep a refused text in their history, so refusing it for ever would end the conversation. It is refused when
 * it first comes, and on a retry. Once the user has seen that and written again, it goes on, masked. */
#ifndef SCRIM_GATEWAY_SCREEN_REFUSAL_H
#define SCRIM_GATEWAY_SCREEN_REFUSAL_H

#include "gateway/screen/passage.h"

/* Set the first two fields, and zero the rest. */
typedef struct {
    history *history;
    passages all;
    bool is_indexed;
    map place_of; /* from the hash of each of the user's texts to its index */
    digest last_words;
    size_t last_place;
} refusals;

void refusals_free(refusals *r);

typedef enum {
    NOT_REFUSED, /* in this chat */
    REFUSED,     /* and the user has not written since */
    REFUSED_EARLIER,
} refusal_state;

/* Of what has the hash `offender`, and stands before the text numbered `next_text`. */
MUST_USE scrim_status refusals_recall(refusals *r, refusal_state *out, digest offender, size_t next_text,
                                      scrim_error *err);

/* Adds its refusal in this chat to `b`. */
MUST_USE scrim_status refusals_add(refusals *r, history_batch *b, digest offender, scrim_error *err);

#endif
