/* Restores the values in a reply that succeeded, as its bytes arrive. Use one from one thread at a time. */
#ifndef SCRIM_WIRE_REPLY_H
#define SCRIM_WIRE_REPLY_H

#include "mask/holdback.h"
#include "wire/request.h"

/* Of a document, of one event, and of all the text in a stream's deltas. */
enum { REPLY_MAX_BYTES = 64 << 20 };

/* Where a placeholder stands. */
typedef struct {
    bool in_tool_call;
    str tool; /* its name */
} reply_place;

/* One text of the reply, as request_texts will give it when the client sends it back. */
typedef struct {
    str restored;
    str written; /* by the model */
    const restoration *restorations;
    size_t n_restorations;
} reply_echo;

/* Any status but SCRIM_OK from a callback ends the reply. */
typedef struct {
    scrim_style style;
    /* As holdback_lookup. */
    scrim_status (*look_up)(void *context, buf *value, const placeholder *name, bool surely_ours, reply_place place,
                            scrim_error *err);
    /* Hears of each text, with or without restorations, once it is whole and before the bytes that end it are given
     * out. In a tool's input, each key, string and number is a text; in a stream they are whole when the call ends. A
     * text that comes again in the same reply is told once. */
    scrim_status (*echo)(void *context, const reply_echo *echo, scrim_error *err);
    void *context;
} restorer;

typedef struct reply reply;

/* Borrows `req`. Whether the reply is a stream is told from its first bytes, as a content type can be missing. */
MUST_USE scrim_status reply_open(reply **out, const request *req, restorer r, scrim_error *err);
void reply_close(reply *r);

/* Appends what can go to the client now: for a stream, every event that `bytes` completes, and for one JSON document,
 * nothing. `bytes` may be cut anywhere. After a failure `out` holds whole events only. */
MUST_USE scrim_status reply_feed(reply *r, buf *out, str bytes, scrim_error *err);

/* Appends the rest, once upstream has ended. A reply that is cut short is an error. */
MUST_USE scrim_status reply_finish(reply *r, buf *out, scrim_error *err);

/* Appends what ends a stream that has begun as an error, in the way that the dialect's clients understand. */
MUST_USE scrim_status reply_abort(reply *r, buf *out, const char *message, scrim_error *err);

#endif
