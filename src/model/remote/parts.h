/* What the files of the remote encoder share. */
#ifndef SCRIM_MODEL_REMOTE_PARTS_H
#define SCRIM_MODEL_REMOTE_PARTS_H

#include "model/heads.h"
#include "model/remote/fleet.h"
#include "model/remote/protocol.h"
#include "model/remote/remote.h"

enum { PROBE_TOKENS = 16 };

typedef struct {
    encoder base;
    fleet fleet;
    const server_protocol *protocol; /* of every server */
    const checkpoint *files;
    size_t request_tokens;
    float probe_logits[PROBE_TOKENS][SCRIM_LABELS];

    size_t width; /* of a server's rows */
    arena memory;
    heads heads;
    pass pass;
    rows received; /* one sequence's */
} remote;

/* Sequences [first, end) of a batch, which share a request, and where the whole batch's results go. */
typedef struct {
    const batch *in;
    size_t first, end;
    float (*logits)[SCRIM_LABELS];
    float *sensitivity;
} parcel;

/* Fills the parcel's results from the reply to it, or says what is wrong with the server. */
MUST_USE scrim_status answer_read(remote *r, const parcel *p, server_call *call, scrim_error *err);

/* As an encoder's `run`, on one server or, if that is NULL, on all. */
MUST_USE scrim_status remote_ask(remote *r, model_server *only, float (*logits)[SCRIM_LABELS], float *sensitivity,
                                 const batch *in, scrim_error *err);

/* Sets the protocol and the server's name for its model, and checks what it tells of that model. */
MUST_USE scrim_status probe_identity(remote *r, model_server *s, scrim_error *err);

/* Finds the faults that only answers show. The first server sets `probe_logits`, and the others must agree. */
MUST_USE scrim_status probe_answers(remote *r, model_server *s, size_t window_tokens, scrim_error *err);

#endif
