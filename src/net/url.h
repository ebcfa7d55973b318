/* The address of a server. No message quotes one, since it may hold a password. */
#ifndef SCRIM_NET_URL_H
#define SCRIM_NET_URL_H

#include "base/error.h"
#include "base/str.h"

/* Checks that `url` is a server's root, and points `*root` to it without a last slash. `setting` names it in messages:
 * "--upstream". */
MUST_USE scrim_status url_check_root(str *root, const char *url, const char *setting, scrim_error *err);

typedef struct {
    bool is_this_machine;
    unsigned long port;
} url_target;

/* Where libcurl would connect. False if `url` is not one. */
MUST_USE bool url_find_target(url_target *out, const char *url);

#endif
