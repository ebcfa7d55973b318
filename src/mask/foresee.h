/* What scrim_mask would write, for a user who has yet to agree. */
#ifndef SCRIM_MASK_FORESEE_H
#define SCRIM_MASK_FORESEE_H

#include "base/buf.h"
#include "mask/placeholder.h"

/* Bytes [start, end) become `spelt`. */
typedef struct {
    size_t start, end;
    spelling spelt;
} swap;

/* Appends the swaps in order, and leaves the vault as it was. Until scrim_mask stores the values, another process may
 * take the numbers of new ones. */
MUST_USE scrim_status mask_foresee(scrim_vault *vault, buf *swaps, scrim_text *text, const scrim_result *result,
                                   scrim_style style, scrim_format format, scrim_error *err);

#endif
