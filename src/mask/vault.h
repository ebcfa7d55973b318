/* What masking and restoring ask of a scrim_vault. Both work inside a transaction. */
#ifndef SCRIM_MASK_VAULT_H
#define SCRIM_MASK_VAULT_H

#include "base/buf.h"
#include "mask/placeholder.h"

typedef enum {
    VAULT_READ,  /* sees the vault as it was at one moment, and keeps nobody waiting */
    VAULT_WRITE, /* waits for other writers */
} vault_access;

MUST_USE scrim_status vault_begin(scrim_vault *vault, vault_access access, scrim_error *err);

/* As store_end. */
MUST_USE scrim_status vault_end(scrim_vault *vault, scrim_status work, scrim_error *err);

/* The placeholder of `value` in a restorable style: the one that it has, whatever its tag was then, or a new one.
 * It must not be shown before the transaction is committed. */
MUST_USE scrim_status vault_issue(scrim_vault *vault, placeholder *out, str value, placeholder_tag tag,
                                  scrim_style style, scrim_error *err);

/* Stores a value under a placeholder that was made elsewhere, unless the vault has that one. */
MUST_USE scrim_status vault_keep(scrim_vault *vault, const placeholder *name, str value, scrim_error *err);

/* If `*found`, `value` is the placeholder's, valid until the next call on the vault. */
MUST_USE scrim_status vault_look_up(scrim_vault *vault, str *value, bool *found, const placeholder *name,
                                    scrim_error *err);

#endif
