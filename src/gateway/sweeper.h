/* A thread that tidies up every few minutes, also while no request comes. It leaves signals to other threads. */
#ifndef SCRIM_GATEWAY_SWEEPER_H
#define SCRIM_GATEWAY_SWEEPER_H

#include "base/error.h"

#include <pthread.h>

/* A zeroed one is stopped. */
typedef struct {
    void (*sweep)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_running, is_due;
} sweeper;

MUST_USE scrim_status sweeper_start(sweeper *s, void (*sweep)(void *context), void *context, scrim_error *err);

/* Has the next sweep begin now. */
void sweeper_wake(sweeper *s);

/* Waits for a sweep that has begun. */
void sweeper_stop(sweeper *s);

#endif
