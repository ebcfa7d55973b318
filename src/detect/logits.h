/* The model's raw output for several texts, which share its batches. */
#ifndef SCRIM_DETECT_LOGITS_H
#define SCRIM_DETECT_LOGITS_H

#include "base/buf.h"

enum { LOGITS_MAX_TEXT_BYTES = 4 << 20 };

/* The ids spell the texts, so all is kept in memory that is wiped. A zeroed one is empty. */
typedef struct {
    buf texts; /* a scrim_logits for each, which points into the others */
    buf ids, offsets, logits;
} logit_table;

/* Fills the empty `out`. The detector has a model, and each text is valid and within the limit. */
MUST_USE scrim_status logits_read(logit_table *out, scrim_detector *detector, const str *texts, size_t n_texts,
                                  scrim_error *err);
void logit_table_free(logit_table *t);

#endif
