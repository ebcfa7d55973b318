/* The gateway's HTTP server. It answers on threads of its own until it is stopped. */
#ifndef SCRIM_GATEWAY_SERVER_H
#define SCRIM_GATEWAY_SERVER_H

#include "gateway/activity.h"

enum { SERVER_MAX_CONNECTIONS = 512 };

typedef struct server server;

/* All of it is borrowed. */
typedef struct {
    const char *bind;   /* an address; NULL for 127.0.0.1 */
    uint16_t port;      /* 0 for any that is free */
    const char *client; /* static: the name of its only client, if that sends none; else NULL */
    const config *config;
    screen *screen;
    activity *activity;
    bool is_rules_only;                                 /* for the console to tell */
    void (*report)(void *context, const char *message); /* hears of refusals and faults, on any thread; may be NULL */
    void *report_context;
} server_options;

MUST_USE scrim_status server_start(server **out, const server_options *options, scrim_error *err);

/* Cancels what is in flight, and waits for it. */
void server_stop(server *s);

/* "http://127.0.0.1:8002" */
const char *server_root(const server *s);

/* Whether it listens on more than loopback. */
bool server_is_exposed(const server *s);

typedef struct {
    size_t n_sent; /* upstream */
    size_t n_local;
    size_t n_rejected;
    size_t n_failed; /* malformed, on an unknown route, or ended by a fault */
} server_counts;

server_counts server_count(server *s);

#endif
