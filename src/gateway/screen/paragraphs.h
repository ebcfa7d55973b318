/* The model's part in detection. A paragraph meets the model once: after that, its spans come from the history. */
#ifndef SCRIM_GATEWAY_SCREEN_PARAGRAPHS_H
#define SCRIM_GATEWAY_SCREEN_PARAGRAPHS_H

#include "detect/result.h"
#include "gateway/screen.h"
#include "gateway/screen/history.h"
#include "model/model.h"

#include <pthread.h>
#include <stdatomic.h>

/* Threads may share it. They take turns at the model, a few thousand tokens each, in the order that they came. */
typedef struct {
    const model *model;
    history *history;
    digest scope; /* of the records: the model and its settings */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    uint64_t n_tickets, n_served;
    atomic_size_t n_scanned_bytes;
} paragraph_reader;

/* Borrows both. A model without an encoder finds nothing. */
MUST_USE scrim_status paragraph_reader_init(paragraph_reader *r, const model *m, history *h, scrim_error *err);

typedef struct {
    str text;
    scrim_result result; /* starts zeroed; its findings are not merged, and the caller frees them */
} paragraph_job;

MUST_USE scrim_status paragraphs_read(paragraph_reader *r, paragraph_job *jobs, size_t n_jobs, client_watch watch,
                                      scrim_error *err);

/* Waits for a turn at the model; and, for CLEANUP, ends it. */
paragraph_reader *paragraph_reader_wait(paragraph_reader *r);
void paragraph_reader_pass_on(paragraph_reader **r);

/* Where the paragraph at `start` ends: after its blank lines, or in a long one after a line, or else a word. */
size_t paragraph_end(str text, size_t start);

#endif
