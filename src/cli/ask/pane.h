/* Text that is wrapped at spaces, for a terminal. Nothing that is added can act as an order to it. */
#ifndef SCRIM_CLI_ASK_PANE_H
#define SCRIM_CLI_ASK_PANE_H

#include "base/buf.h"

/* Set the first two fields and zero the rest. */
typedef struct {
    size_t n_columns;
    bool has_colour;
    buf bytes;
    buf row_ends; /* in `bytes`, of all rows but the last */
    size_t column;
    bool follows_space;
    size_t focus_row;
    bool focus_is_due;
} pane;

/* `look` holds the numbers of a terminal's colour code, "1;33", or is NULL. `text` can be any bytes. */
MUST_USE scrim_status pane_add(pane *p, str text, const char *look, scrim_error *err);

/* Starts a new row if that keeps together the first line of `text` and so many more columns. */
MUST_USE scrim_status pane_make_room(pane *p, str text, size_t n_more_columns, scrim_error *err);

/* Makes `focus_row` the row on which the next character lands. */
void pane_focus(pane *p);

size_t pane_count_rows(const pane *p);

/* Empty past the last. */
str pane_row(const pane *p, size_t index);

void pane_free(pane *p);

#endif
