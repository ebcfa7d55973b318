/* Brings a release's files into a folder. A file gets its name only once its hash has been checked. */
#ifndef SCRIM_PULL_FETCH_H
#define SCRIM_PULL_FETCH_H

#include "pull/release.h"

/* How a person is kept informed. */
typedef struct {
    void (*begin)(void *context, const char *activity); /* a few words, valid until the next call */
    void (*advance)(void *context, double share_done);  /* of that activity */
    void (*say)(void *context, const char *message);    /* worth a line that stays */
    void *context;
} pull_watcher;

/* Keeps a file that is already right, or else copies it from the Hugging Face cache, or else downloads what is missing
 * of it. Only one process may be at work in `folder`. */
MUST_USE scrim_status fetch_file(hub *h, const release *r, const release_file *file, const char *folder,
                                 const pull_watcher *watcher, scrim_error *err);

#endif
