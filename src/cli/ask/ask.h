/* The dialog in which the user decides on unsure findings, on the controlling terminal. */
#ifndef SCRIM_CLI_ASK_ASK_H
#define SCRIM_CLI_ASK_ASK_H

#include "cli/cli.h"

typedef enum {
    ASK_NOBODY, /* there is no terminal to ask on, or no longer */
    ASK_TIMED_OUT,
    ASK_APPROVED,
    ASK_KEPT_LOCAL,
    ASK_CANCELLED,
} ask_outcome;

/* The findings of c->result are all that would be masked. It replaces them with what the user approved; without an
 * answer they can only grow. A signal that ends the program does so once the terminal is put back. */
MUST_USE scrim_status ask_user(cli *c, ask_outcome *out, scrim_error *err);

#endif
