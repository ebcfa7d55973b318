/* The insides of a screen and an exchange, for the files of this folder alone. */
#ifndef SCRIM_GATEWAY_SCREEN_PARTS_H
#define SCRIM_GATEWAY_SCREEN_PARTS_H

#include "detect/detector.h"
#include "gateway/screen/desk_parts.h"
#include "gateway/screen/known.h"
#include "gateway/screen/paragraphs.h"
#include "gateway/screen/values.h"
#include "gateway/sweeper.h"

struct screen {
    const config *config;
    scrim_detector *detector;
    word_lists *lists;
    desk desk;
    history *history;
    values values;
    known known;
    paragraph_reader paragraphs;
    sweeper sweeper;

    pthread_mutex_t rules_lock; /* over the detector's */

    pthread_mutex_t vault_lock;
    scrim_vault *vault; /* or NULL */

    pthread_mutex_t lock; /* over what follows */
    map unread_seen;
    map unrestored_seen;
};

typedef struct {
    struct passage *items;
    size_t count;
} passages;

struct exchange {
    screen *screen;
    const char *upstream;
    digest scope;        /* of its records: the upstream and the style */
    digest policy_stamp; /* of the policy and the user's lists, when it was screened */
    values_user user;
    passages all;
};

/* Counts an image, or the like, that passes. */
MUST_USE scrim_status screen_count_unread(screen *s, digest hash, scrim_error *err);

#endif
