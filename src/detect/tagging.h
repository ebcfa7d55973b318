/* Pieces that wait for the model, so that short texts share its batches. A zeroed one is empty. */
#ifndef SCRIM_DETECT_TAGGING_H
#define SCRIM_DETECT_TAGGING_H

#include "detect/piece.h"
#include "detect/result.h"
#include "detect/windows.h"

typedef struct {
    buf pieces;
    buf bytes; /* of the pieces, one after another */
    buf tokens, starts;
    buf logits, sensitivity;
} tagging;

/* Copies one core of `text`, with margins. Its findings will go to `result`. */
MUST_USE scrim_status tagging_add(tagging *t, const model *m, scrim_result *result, scrim_text *text, range core,
                                  scrim_error *err);

/* Reads what waits, adds to each result's findings and sensitivity, and leaves `t` empty. */
MUST_USE scrim_status tagging_run(tagging *t, const model *m, progress p, scrim_error *err);

void tagging_free(tagging *t);

#endif
