#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(scrim_error *err, scrim_status status, int errno_value, const char *format, ...)
{
    if (err == NULL) {
        return;
    }
    err->status = status;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    if (errno_value != 0) {
        size_t len = strlen(err->message);
        (void)snprintf(err->message + len, sizeof err->message - len, ": %s", strerror(errno_value));
    }
}
