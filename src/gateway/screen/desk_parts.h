/* The desk, as a waiting request sees it. */
#ifndef SCRIM_GATEWAY_SCREEN_DESK_PARTS_H
#define SCRIM_GATEWAY_SCREEN_DESK_PARTS_H

#include "gateway/screen.h"
#include "gateway/screen/history.h"

#include <pthread.h>

/* The callbacks run on a console's thread, while the request's own waits. They get only answers that are sound. */
typedef struct waiting_request {
    question question; /* the desk sets its id and seconds_left */
    digest subject;    /* the same for a retry */
    scrim_status (*preview)(void *context, const answer *a, masked_visitor *visit, void *visit_context,
                            scrim_error *err);
    scrim_status (*accept)(void *context, const answer *a, scrim_error *err);
    void *context;

    /* The desk's own. */
    struct waiting_request *next;
    double deadline;
    bool is_answered;
} waiting_request;

/* A request whose client hung up while it waited. */
typedef struct {
    digest subject;
    double deadline;
} given_up;

/* Set the first two fields, and zero the rest. */
struct desk {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    waiting_request *first;
    size_t n_consoles;
    double last_closed; /* 0 if no console was ever open */
    uint64_t n_asked, n_answered, version;
    given_up lately_given_up[DESK_MAX_QUESTIONS];
    size_t n_given_up;
};

typedef enum {
    WAIT_ANSWERED,
    WAIT_NOBODY_THERE,
    WAIT_TIMED_OUT,
    WAIT_CLIENT_GONE,
    WAIT_SETTLED_ELSEWHERE,
} wait_end;

/* `is_settled` is asked, with the request's context, after another request was answered: it may have been a twin. */
wait_end desk_wait(desk *d, waiting_request *w, double seconds, client_watch watch, bool (*is_settled)(void *context));

#endif
