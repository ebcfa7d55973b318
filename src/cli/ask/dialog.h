/* The dialog's state, for the files of this folder alone. */
#ifndef SCRIM_CLI_ASK_DIALOG_H
#define SCRIM_CLI_ASK_DIALOG_H

#include "cli/ask/ask.h"
#include "cli/ask/pane.h"
#include "cli/ask/review.h"
#include "cli/ask/tty.h"

typedef enum {
    MODE_WAITING, /* for a pause in the keys, which were meant for something else */
    MODE_SPANS,
    MODE_POINTING, /* to where a selection starts */
    MODE_SELECTING,
    MODE_TYPING,
} dialog_mode;

typedef struct {
    review review;
    buf swaps; /* what would be printed, unless `is_stale` */
    bool is_stale;
    tty_size size;
    bool has_colour;
    dialog_mode mode;
    size_t cursor; /* the place in the text that is kept in sight */
    size_t anchor; /* the other end of the selection */
    buf typed;
    bool is_pasting;
    scrim_error notice; /* why the last key did nothing; else an empty message */
    int seconds_left;
    bool is_over;
    ask_outcome outcome;
} dialog;

/* Does what the key asks in the dialog's mode. */
MUST_USE scrim_status dialog_press(dialog *d, int key, scrim_error *err);

/* Adds the keys of the dialog's mode, and what each does. */
MUST_USE scrim_status dialog_list_keys(const dialog *d, pane *out, scrim_error *err);

/* Fills `out` with enough of the text around the cursor for `n_rows`: with its spans marked, or as it would be printed.
 * `*top` is the first row to show. */
MUST_USE scrim_status dialog_excerpt(const dialog *d, pane *out, size_t *top, size_t n_rows, bool as_printed,
                                     scrim_error *err);

/* Appends what makes a terminal show the dialog. */
MUST_USE scrim_status dialog_draw(const dialog *d, buf *out, scrim_error *err);

#endif
