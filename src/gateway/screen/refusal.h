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

/* Whether what has the hash `offender`, and stands before the text numbered `next_text`, may go on. If it may not, its
 * refusal is added to `b`. */
MUST_USE scrim_status refusals_judge(refusals *r, bool *goes_on, history_batch *b, digest offender, size_t next_text,
                                     scrim_error *err);

#endif
