/* What the user's gateways remember between requests: keyed hashes, offsets and kinds, never text. Threads may share
 * it. docs/storage.md gives the format. */
#ifndef SCRIM_GATEWAY_SCREEN_HISTORY_H
#define SCRIM_GATEWAY_SCREEN_HISTORY_H

#include "mask/key.h"

#include <time.h>

enum { DAY_SECONDS = 24 * 60 * 60, HISTORY_MAX_DAYS = 30, HISTORY_MAX_BYTES = 256 << 20 };

typedef struct {
    unsigned char bytes[KEY_HASH_BYTES];
} digest;

static inline str digest_view(const digest *d)
{
    return (str){(const char *)d->bytes, sizeof d->bytes};
}

/* The numbers are part of the format. */
typedef enum {
    RECORD_SCANNED = 1, /* the model's spans in a paragraph */
    RECORD_SENT,        /* the edits made in a text, at its place in a conversation */
    RECORD_ECHOED,      /* the edits that turn a restored text back into what the model wrote */
    RECORD_REFUSED,     /* the user's words that went with a refused text */
    RECORD_KEPT_LOCAL,
    RECORD_KNOWN,    /* a value that was restored, or a credential */
    RECORD_ANSWERED, /* what the user chose to mask and to show in a text, or whether an image may go */
} record_type;

typedef struct history history;

/* Opens the installation's key and history, and creates them if need be. */
MUST_USE scrim_status history_open(history **out, scrim_error *err);
void history_close(history *h);

const secret_key *history_secret(const history *h);

digest history_hash(const history *h, str bytes);

/* The key of the record of that type about `subject`, which holds within `scope`. */
digest history_key(const history *h, record_type type, digest scope, digest subject);

/* Of two records under one key and with one stamp, the first stands. One with another stamp replaces it. */
typedef struct {
    bool found;
    digest stamp;
    buf body;
} record;

void record_free(record *r);

MUST_USE scrim_status history_get(history *h, record *out, digest key, scrim_error *err);

/* Records that are stored together, or not at all. A zeroed one is empty. */
typedef struct {
    buf rows;
    buf bodies;
} history_batch;

MUST_USE scrim_status history_batch_add(history_batch *b, record_type type, digest key, digest stamp, str body,
                                        scrim_error *err);
void history_batch_free(history_batch *b);

/* Empties `b`. Also notes which records have been used. */
MUST_USE scrim_status history_commit(history *h, history_batch *b, scrim_error *err);

typedef scrim_status history_visitor(void *context, digest key, str body, scrim_error *err);

/* Shows each RECORD_KNOWN that is later than `*position`, which starts at 0 and moves on. */
MUST_USE scrim_status history_each_known(history *h, int64_t *position, history_visitor *visit, void *context,
                                         scrim_error *err);

/* Both are for the records of what was answered, refused and kept local. */
MUST_USE scrim_status history_count_answers(history *h, size_t *out, scrim_error *err);
MUST_USE scrim_status history_forget_answers(history *h, scrim_error *err);

/* Deletes what was last used over HISTORY_MAX_DAYS before `now`, and then the oldest until it fits `max_bytes`. */
MUST_USE scrim_status history_prune(history *h, time_t now, size_t max_bytes, scrim_error *err);

/* For a record that cannot be right. */
scrim_status history_damaged(const history *h, scrim_error *err);

#endif
