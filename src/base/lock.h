/* A mutex that is held until the end of a block. */
#ifndef SCRIM_BASE_LOCK_H
#define SCRIM_BASE_LOCK_H

#include "base/macros.h"

#include <pthread.h>

static inline pthread_mutex_t *lock_take(pthread_mutex_t *mutex)
{
    (void)pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_release(pthread_mutex_t **mutex)
{
    (void)pthread_mutex_unlock(*mutex);
}

#define HOLD(mutex) CLEANUP(lock_release) __attribute__((unused)) pthread_mutex_t *held_mutex = lock_take(mutex)

#endif
