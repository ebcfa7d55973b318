#ifndef SCRIM_BASE_CRYPTO_H
#define SCRIM_BASE_CRYPTO_H

#include "base/error.h"

#include <sodium.h>

/* Comes before any use of libsodium's random numbers or guarded memory. It may be called again. */
MUST_USE static inline scrim_status crypto_start(scrim_error *err)
{
    if (sodium_init() < 0) {
        return error_set(err, SCRIM_ERR_IO, "libsodium could not start: the system gives no random numbers");
    }
    return SCRIM_OK;
}

#endif
