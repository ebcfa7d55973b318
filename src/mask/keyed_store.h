/* A folder that holds a key, and a store that is of no use without it. */
#ifndef SCRIM_MASK_KEYED_STORE_H
#define SCRIM_MASK_KEYED_STORE_H

#include "mask/key.h"
#include "mask/store.h"

typedef struct {
    buf path;
    buf key_path;
    secret_key *key;
    store store;
} keyed_store;

/* Opens both in `folder` of the user's state, and creates them if need be. The format's schema must have the table
 * key_check. `s` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status keyed_store_open(keyed_store *s, const store_format *format, const char *folder,
                                       const char *file_name, scrim_error *err);

/* Finalise every statement first. */
void keyed_store_close(keyed_store *s);

#endif
