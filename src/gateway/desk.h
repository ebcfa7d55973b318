/* Where requests wait for the user's consent. Threads may share it. */
#ifndef SCRIM_GATEWAY_DESK_H
#define SCRIM_GATEWAY_DESK_H

#include "wire/request.h"

/* With more waiting, a request is masked and goes on. */
enum { DESK_MAX_QUESTIONS = 64 };

typedef struct desk desk;

/* A console tells when it opens and closes. While none is open, nothing waits. */
void desk_attend(desk *d, bool is_open);

typedef struct {
    const request_text *text;
    const scrim_finding *findings; /* all that would be masked, in order; without the char_ offsets */
    const bool *is_unsure;         /* for each finding: whether it is one that the user is asked about */
    size_t n_findings;
} asked_text;

typedef struct {
    uint64_t id; /* from 1, and rising */
    const char *client;
    const char *upstream;
    double seconds_left;
    bool can_keep_local;
    const asked_text *texts;
    size_t n_texts;
    const char *const *unreads; /* "an image" */
    size_t n_unreads;
} question;

/* Shows the questions, oldest first. A visitor, here and below, must not call the desk. */
typedef scrim_status question_visitor(void *context, const question *q, scrim_error *err);
MUST_USE scrim_status desk_each(desk *d, question_visitor *visit, void *context, scrim_error *err);

/* Changes whenever a question comes or goes. */
uint64_t desk_version(desk *d);

typedef enum { ANSWER_SEND, ANSWER_KEEP_LOCAL, ANSWER_CANCEL } answer_choice;

/* Bytes [start, end) of the question's text with that index. */
typedef struct {
    size_t text;
    size_t start, end;
} chosen_span;

typedef struct {
    answer_choice choice;
    const chosen_span *spans; /* for ANSWER_SEND: all that is to be masked, in any order */
    size_t n_spans;
    bool sends_unreads; /* else they are left out */
} answer;

/* A placeholder at bytes [start, end) of a masked text, and what it stands for, with its range in the original. */
typedef struct {
    size_t start, end;
    scrim_finding found;
} masked_span;

typedef struct {
    text_origin origin;
    str text;
    const masked_span *spans;
    size_t n_spans;
} masked_text;

typedef scrim_status masked_visitor(void *context, const masked_text *t, scrim_error *err);

/* Shows each of the question's texts exactly as it would be sent after that answer. A span that the user chose is
 * masked wherever else its value stands. Fails as desk_answer does. */
MUST_USE scrim_status desk_preview(desk *d, bool *found, uint64_t id, const answer *a, masked_visitor *visit,
                                   void *context, scrim_error *err);

/* `*found` is false if that request no longer waits. A span that is empty, outside its text or inside a character is
 * SCRIM_ERR_ARGUMENT, as is keeping local without a local model; the request then stays held. */
MUST_USE scrim_status desk_answer(desk *d, bool *found, uint64_t id, const answer *a, scrim_error *err);

#endif
