/* The latest events, with the masked texts of as many as fit. Use from one thread at a time. */
#ifndef SCRIM_GATEWAY_ACTIVITY_RECENT_H
#define SCRIM_GATEWAY_ACTIVITY_RECENT_H

#include "gateway/activity.h"

enum { RECENT_MAX_EVENTS = 500, RECENT_MAX_BYTES = 32 << 20 };

/* What left with one request. A zeroed one is not kept. */
typedef struct {
    bool is_kept;
    buf body;
    buf texts; /* where each ends, in `bytes` and in `spans` */
    buf bytes;
    buf spans;
} sent_copy;

/* A masked_visitor, whose context is a sent_copy. */
MUST_USE scrim_status sent_copy_add_text(void *context, const masked_text *t, scrim_error *err);
MUST_USE scrim_status sent_copy_each_text(const sent_copy *copy, masked_visitor *visit, void *context,
                                          scrim_error *err);
void sent_copy_free(sent_copy *copy);

typedef struct {
    event event;
    buf kinds;
    sent_copy copy;
} recent_event;

/* A zeroed one is empty. */
typedef struct {
    recent_event ring[RECENT_MAX_EVENTS];
    uint64_t last_id;
    size_t n_bytes; /* of the copies */
} recent;

/* Gives the event its id, and empties `copy`. It borrows the event's strings. */
MUST_USE scrim_status recent_add(recent *r, const event *e, sent_copy *copy, scrim_error *err);

/* The id of the oldest event that is kept; 1 while there is none. */
uint64_t recent_first_id(const recent *r);

/* NULL if that event is not kept. */
const recent_event *recent_find(const recent *r, uint64_t id);

void recent_free(recent *r);

#endif
