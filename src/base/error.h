/* Statuses and their messages. A message is set once, where the cause is known, and never holds a private value. */
#ifndef SCRIM_BASE_ERROR_H
#define SCRIM_BASE_ERROR_H

#include "base/macros.h"
#include "scrim.h"

#include <errno.h>

/* Returns any status but SCRIM_OK to the caller. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        scrim_status try_status = (call);                                                                              \
        if (try_status != SCRIM_OK) {                                                                                  \
            return try_status;                                                                                         \
        }                                                                                                              \
    } while (0)

/* Fills `err`, if it is not NULL. A non-zero `errno_value` adds ": " and its description. */
__attribute__((format(printf, 4, 5))) void error_format(scrim_error *err, scrim_status status, int errno_value,
                                                        const char *format, ...);

/* Each fills `err` and gives the status. They are macros so that analysers see that the status is not SCRIM_OK. */
#define error_set(err, status, ...) (error_format((err), (status), 0, __VA_ARGS__), (status))
#define error_errno(err, ...) (error_format((err), SCRIM_ERR_IO, errno, __VA_ARGS__), SCRIM_ERR_IO)
#define error_no_memory(err) error_set((err), SCRIM_ERR_MEMORY, "out of memory")

#endif
