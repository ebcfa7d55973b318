/* The values of a .env file that are worth hiding. */
#ifndef SCRIM_GATE_DOTENV_H
#define SCRIM_GATE_DOTENV_H

#include "base/buf.h"

typedef scrim_status dotenv_visitor(void *context, str value, scrim_error *err);

/* Shows each value as it is written and, if that differs, with its escapes read: line by line, if it has several.
 * Left out are settings such as `8080`, `true` and `production`, unless their name means a secret, and anything of
 * under four bytes. */
MUST_USE scrim_status dotenv_each_value(str file, dotenv_visitor *visit, void *context, scrim_error *err);

#endif
