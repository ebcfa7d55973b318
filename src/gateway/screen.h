/* What stands between clients and providers, sockets apart: it decides on each request, masks it as its history was
 * masked before, and knows the values for the reply. Threads may share a screen, but not an exchange. */
#ifndef SCRIM_GATEWAY_SCREEN_H
#define SCRIM_GATEWAY_SCREEN_H

#include "wire/reply.h"

typedef struct screen screen;

/* Borrows all three, which nothing else may use meanwhile. `vault` is NULL unless values are to outlast the process.
 */
MUST_USE scrim_status screen_open(screen **out, const config *c, scrim_detector *detector, scrim_vault *vault,
                                  scrim_error *err);
void screen_close(screen *s);

/* Since the screen was opened. */
typedef struct {
    size_t n_masked[SCRIM_OTHER + 1]; /* distinct values, by category */
    size_t n_unread;                  /* distinct images and the like that passed */
    size_t n_unrestored;              /* placeholders of ours, left in replies since their values were lost */
    size_t n_scanned_bytes;           /* that the model has read */
} screen_counts;

screen_counts screen_count(screen *s);

/* One request and its reply. The values that it uses do not expire while it is open. */
typedef struct exchange exchange;

/* `upstream` is the root that the request is meant for. */
MUST_USE scrim_status exchange_open(exchange **out, screen *s, const char *upstream, scrim_error *err);
void exchange_close(exchange *x);

typedef struct {
    gate_action action; /* never ACTION_ASK */
    const char *note;   /* for request_write */
    char message[512];  /* for ACTION_REJECT: what was found and what to do, without a value */
} verdict;

/* Asked now and then during a long scan, which fails once it answers true. `is_gone` may be NULL. */
typedef struct {
    bool (*is_gone)(void *context);
    void *context;
} client_watch;

/* For ACTION_PASS and ACTION_MASK, `req` has its edits and may be written for upstream. After a failure, or for any
 * other action, nothing of it may go there. */
MUST_USE scrim_status exchange_screen(exchange *x, verdict *out, request *req, client_watch watch, scrim_error *err);

/* For the reply from upstream. The local model's reply is relayed as it is. */
restorer exchange_restorer(exchange *x);

#endif
