/* Restores the texts of a reply that have arrived whole, and tells the restorer of them. */
#ifndef SCRIM_WIRE_MENDER_H
#define SCRIM_WIRE_MENDER_H

#include "wire/dialect.h"
#include "wire/reply.h"

/* Set the first three fields and zero the rest. */
typedef struct {
    restorer restorer;
    const dialect *dialect;
    const map *encrypted;
    map echoed; /* hashes: some dialects repeat each text several times */
} mender;

/* One JSON document or event, and the edits that restore it. A zeroed one is empty. */
typedef struct {
    tree tree;
    listing listing;
    edits edits; /* of the listing's layers; the bytes are layer 0 */
} parcel;

/* Fills the empty `p`, which borrows `bytes`. Free it also after a failure. */
MUST_USE scrim_status parcel_read(parcel *p, const mender *m, str bytes, scrim_error *err);
void parcel_free(parcel *p);

/* Restores the texts that `row` lists in `value`, a node of `p` or NULL. `tool` is the string that names the tool if
 * `value` is its input. */
MUST_USE scrim_status mender_restore(mender *m, parcel *p, const field *row, const node *value, const node *tool,
                                     scrim_error *err);

/* Who asks for a value. */
typedef struct {
    const restorer *restorer;
    bool in_tool_call;
    node_word tool;
} asker;

/* Sets the first fields of `h`, which borrows `a` until this is called again. */
void asker_arm(asker *a, holdback *h);

/* Whether all that `h` was fed is the string that stands for a number, and was restored as one. */
bool mender_made_number(const holdback *h);

#endif
