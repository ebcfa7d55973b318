#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_MAX_THREADS = 16, SPINS_BEFORE_SLEEP = 4000 };

typedef struct {
    pool *owner;
    size_t number;
    pthread_t thread;
} worker;

/* A job ends when its tasks have, not when every worker has seen it: a worker that the system has put aside holds
 * nothing up. A worker reads the job only while it holds one of its tasks. */
struct pool {
    pool_task *task;
    void *context;
    size_t n_tasks;
    atomic_size_t n_unclaimed;
    atomic_size_t n_unfinished;
    atomic_bool closing;
    atomic_size_t n_sleepers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t n_threads;
    worker workers[POOL_MAX_THREADS];
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool worker_is_needed(pool *p)
{
    return p->n_unclaimed > 0 || p->closing;
}

static bool job_is_done(pool *p)
{
    return p->n_unfinished == 0;
}

static void wait_until(pool *p, bool (*ready)(pool *))
{
    for (int i = 0; i < SPINS_BEFORE_SLEEP; i++) {
        if (ready(p)) {
            return;
        }
        relax();
    }
    pthread_mutex_lock(&p->lock);
    p->n_sleepers++;
    while (!ready(p)) {
        pthread_cond_wait(&p->changed, &p->lock);
    }
    p->n_sleepers--;
    pthread_mutex_unlock(&p->lock);
}

static void wake_sleepers(pool *p)
{
    if (p->n_sleepers > 0) {
        pthread_mutex_lock(&p->lock);
        pthread_cond_broadcast(&p->changed);
        pthread_mutex_unlock(&p->lock);
    }
}

static void run_tasks(pool *p, size_t thread)
{
    size_t left = p->n_unclaimed;
    while (left > 0) {
        if (atomic_compare_exchange_weak(&p->n_unclaimed, &left, left - 1)) {
            p->task(p->context, p->n_tasks - left, thread);
            if (--p->n_unfinished == 0) {
                wake_sleepers(p);
            }
            left = p->n_unclaimed;
        }
    }
}

static void *worker_main(void *argument)
{
    const worker *self = argument;
    while (!self->owner->closing) {
        run_tasks(self->owner, self->number);
        wait_until(self->owner, worker_is_needed);
    }
    return NULL;
}

/* A worker takes no signal but its own faults. One that did would end a program that waits for it in another thread. */
static bool start_worker(worker *w)
{
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&w->thread, NULL, worker_main, w) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static size_t usable_cpus(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

scrim_status pool_open(pool **out, size_t n_threads, scrim_error *err)
{
    if (n_threads > POOL_MAX_THREADS) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "at most %d threads can be used", POOL_MAX_THREADS);
    }
    size_t wanted = n_threads != 0 ? n_threads : min_size(usable_cpus(), DEFAULT_MAX_THREADS);
    pool *p = calloc(1, sizeof *p);
    if (p == NULL) {
        return error_no_memory(err);
    }
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->changed, NULL);
    for (p->n_threads = 1; p->n_threads < wanted; p->n_threads++) {
        worker *w = &p->workers[p->n_threads];
        *w = (worker){.owner = p, .number = p->n_threads};
        if (!start_worker(w)) {
            pool_close(p);
            return error_set(err, SCRIM_ERR_MEMORY, "cannot start %zu threads; ask for fewer with --threads", wanted);
        }
    }
    *out = p;
    return SCRIM_OK;
}

void pool_close(pool *p)
{
    if (p == NULL) {
        return;
    }
    p->closing = true;
    wake_sleepers(p);
    for (size_t i = 1; i < p->n_threads; i++) {
        pthread_join(p->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&p->changed);
    pthread_mutex_destroy(&p->lock);
    free(p);
}

size_t pool_threads(const pool *p)
{
    return p->n_threads;
}

void pool_run(pool *p, pool_task *task, void *context, size_t n_tasks)
{
    p->task = task;
    p->context = context;
    p->n_tasks = n_tasks;
    p->n_unfinished = n_tasks;
    p->n_unclaimed = n_tasks;
    if (n_tasks > 1) {
        wake_sleepers(p);
    }
    run_tasks(p, 0);
    wait_until(p, job_is_done);
}
