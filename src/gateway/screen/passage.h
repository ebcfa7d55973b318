/* One text of a request, on its way through the screen. */
#ifndef SCRIM_GATEWAY_SCREEN_PASSAGE_H
#define SCRIM_GATEWAY_SCREEN_PASSAGE_H

#include "gate/gate.h"
#include "gateway/screen/escapes.h"
#include "gateway/screen/parts.h"

typedef enum {
    PASSAGE_NEW,
    PASSAGE_SENT,
    PASSAGE_SENT_UNDER_ANOTHER_POLICY,
    PASSAGE_ECHOED,
} passage_state;

typedef struct {
    const request_text *in;
    digest hash;
    digest sent_key;
    passage_state state;
    record edits; /* its body is marks */

    /* For one that is decided now. */
    unescaped view;
    buf findings;
    float sensitivity;
    bool in_dump; /* a value in a JSON object that is a dump */
} passage;

typedef struct {
    passage *items;
    size_t count;
} passages;

static inline bool passage_is_undecided(const passage *p)
{
    return p->state == PASSAGE_NEW || p->state == PASSAGE_SENT_UNDER_ANOTHER_POLICY;
}

/* The steps, in their order. */

/* recall.c: lists the texts, each with what the history says of it. */
MUST_USE scrim_status passages_recall(passages *out, const exchange *x, const request *req, scrim_error *err);
void passages_free(passages *all);

/* detection.c: gives each undecided one its findings, merged, without those that the policy lets pass. */
MUST_USE scrim_status passages_detect(passages all, screen *s, client_watch watch, scrim_error *err);

/* decision.c: sets out->action, and remembers what it refused or kept local. */
MUST_USE scrim_status passages_decide(passages all, verdict *out, screen *s, request *req, scrim_error *err);

/* planning.c: replaces the edits of an undecided one. `given` maps the request's values so far to their tags. */
MUST_USE scrim_status passage_plan(passage *p, screen *s, map *given, scrim_error *err);

/* masking.c: commits the edits, and makes them in the request. `*edited` tells whether there was any. */
MUST_USE scrim_status passages_mask(passages all, bool *edited, screen *s, request *req, scrim_error *err);

#endif
