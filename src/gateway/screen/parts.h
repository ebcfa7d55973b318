/* The insides of a screen and an exchange, for the files of this folder alone. */
#ifndef SCRIM_GATEWAY_SCREEN_PARTS_H
#define SCRIM_GATEWAY_SCREEN_PARTS_H

#include "detect/detector.h"
#include "gateway/screen/known.h"
#include "gateway/screen/paragraphs.h"
#include "gateway/screen/values.h"

struct screen {
    const config *config;
    digest policy_stamp;
    history *history;
    values values;
    known known;
    paragraph_reader paragraphs;

    pthread_mutex_t rules_lock;
    rules *rules;

    pthread_mutex_t vault_lock;
    scrim_vault *vault; /* or NULL */

    pthread_mutex_t lock; /* over what follows */
    map unread_seen;
    map unrestored_seen;
    bool is_closing;
    pthread_cond_t closing;
    bool has_sweeper;
    pthread_t sweeper;
};

struct exchange {
    screen *screen;
    digest scope; /* of its records: the upstream and the style */
    values_user user;
};

#endif
