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

typedef struct passage {
    const request_text *in;
    digest hash;
    digest sent_key;
    passage_state state;
    record edits; /* its body is marks */

    /* For one that is decided now. */
    unescaped view;
    buf findings;
    float sensitivity;
    buf unmerged; /* its findings before a wider one swallowed any */
    buf denied;   /* those of its findings that the user's lists call for, before the merge */
    buf answer;   /* marks: those with a score are to be masked, and the rest shown */
    bool in_dump; /* a value in a JSON object that is a dump */
} passage;

static inline bool passage_is_undecided(const passage *p)
{
    return p->state == PASSAGE_NEW || p->state == PASSAGE_SENT_UNDER_ANOTHER_POLICY;
}

static inline digest local_key(const history *h, digest hash)
{
    return history_key(h, RECORD_KEPT_LOCAL, (digest){0}, hash);
}

/* The steps, in their order. */

/* recall.c: lists the texts, each with what the history says of it. */
MUST_USE scrim_status passages_recall(exchange *x, const request *req, scrim_error *err);
MUST_USE scrim_status passages_make(passages *out, size_t count, scrim_error *err); /* zeroed ones */
void passages_free(passages *all);

/* detection.c: gives each undecided one its findings, merged, without those that the policy lets pass. */
MUST_USE scrim_status passages_detect(passages all, screen *s, client_watch watch, scrim_error *err);

/* decision.c: sets the action and its reason, and remembers what it refused or kept local. */
MUST_USE scrim_status passages_decide(passages all, verdict *out, screen *s, request *req, scrim_error *err);

/* The same for a text by itself, of which nothing is remembered. */
MUST_USE scrim_status passage_decide_alone(passage *p, gate_decision *out, const screen *s, scrim_error *err);

/* consent.c: applies the user's answers, and waits for one if need be. It may change the action. */
MUST_USE scrim_status passages_ask(exchange *x, verdict *out, request *req, client_watch watch, scrim_error *err);

/* planning.c: replaces the edits of each undecided one. */
MUST_USE scrim_status passages_plan(passages all, screen *s, scrim_error *err);

/* masking.c: makes the credentials in the edits known, or with `all_kinds` every certain value. */
MUST_USE scrim_status passages_note_values(passages all, screen *s, bool all_kinds, scrim_error *err);

/* Then commits the edits, and makes them in the request. `*edited` tells whether there was any. */
MUST_USE scrim_status passages_mask(exchange *x, bool *edited, request *req, scrim_error *err);

/* showing.c: what takes the place of an edit's value; and the text with all its edits. */
str passage_spell(spelling *room, const passage *p, const mark *edit, const placeholder *name);
MUST_USE scrim_status passage_show(const passage *p, const screen *s, masked_visitor *visit, void *context,
                                   scrim_error *err);

/* Searches a text and then its view, and appends what it finds in either, with its offsets in the text. */
typedef scrim_status text_search(void *context, buf *findings, scrim_text *text, scrim_error *err);
MUST_USE scrim_status passage_search(const passage *p, buf *findings, text_search *search, void *context,
                                     scrim_error *err);

#endif
