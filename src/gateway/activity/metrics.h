/* Counts since the gateway started, and their form for Prometheus. Use from one thread at a time. */
#ifndef SCRIM_GATEWAY_ACTIVITY_METRICS_H
#define SCRIM_GATEWAY_ACTIVITY_METRICS_H

#include "gateway/activity.h"

enum { METRICS_BUCKETS = 12 };

/* A zeroed one has counted nothing. */
typedef struct {
    size_t n_requests[ACTION_REJECT + 1];
    buf kinds;                        /* of kind_count */
    size_t n_within[METRICS_BUCKETS]; /* requests whose added time is at most each bound */
    double added_seconds;
    size_t n_held;
    double held_seconds;
} metrics;

MUST_USE scrim_status metrics_count(metrics *m, const event *e, scrim_error *err);
MUST_USE scrim_status metrics_write(const metrics *m, buf *out, screen_counts screened, size_t n_waiting,
                                    scrim_error *err);
void metrics_free(metrics *m);

#endif
