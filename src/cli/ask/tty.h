/* The controlling terminal, taken over for a dialog. A process has one at a time. */
#ifndef SCRIM_CLI_ASK_TTY_H
#define SCRIM_CLI_ASK_TTY_H

#include "base/buf.h"

#include <termios.h>

/* A zeroed one is closed. */
typedef struct {
    int fd; /* never 0, which is standard input */
    bool is_taken;
    struct termios modes_before;
} tty;

/* False if there is no terminal that can draw, if this is a background job, or if another dialog has the terminal
 * until `deadline`, by clock_seconds. Keys that were typed ahead are dropped. */
bool tty_open(tty *t, double deadline);

/* Puts the terminal back as it was. Then a signal that came meanwhile has its effect. */
void tty_close(tty *t);

typedef enum {
    TTY_QUIET,
    TTY_BYTE,
    TTY_RESUMED, /* after a stop, with a blank screen */
    TTY_LOST,    /* it has hung up, or the job is now in the background */
    TTY_INTERRUPTED,
} tty_event;

/* Waits up to `seconds` for a byte. Ctrl-C, Ctrl-\ and Ctrl-Z do what they always do. */
tty_event tty_read(tty *t, unsigned char *byte, double seconds);

/* A terminal that cannot be written to shows in the next read. */
void tty_write(const tty *t, str bytes);

typedef struct {
    size_t n_rows, n_columns;
} tty_size;

tty_size tty_measure(const tty *t);

#endif
