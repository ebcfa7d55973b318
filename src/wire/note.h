/* The steps from which each dialect puts a note into a body. */
#ifndef SCRIM_WIRE_NOTE_H
#define SCRIM_WIRE_NOTE_H

#include "wire/listing.h"

typedef struct {
    const listing *listing;
    edits *edits; /* of layer 0 */
    const char *text_block;
    const char *text;
} note_job;

/* Puts `before`, the note as a JSON string, and `after` in the place of `old`. */
MUST_USE scrim_status note_put(const note_job *job, str old, const char *before, const char *after, scrim_error *err);

/* Likewise as the first child of an object or array. `before` of an object starts with the key. */
MUST_USE scrim_status note_put_first(const note_job *job, const node *parent, const char *before, const char *after,
                                     scrim_error *err);

/* Adds to content that is a string or an array of blocks, and sets content that is null. */
MUST_USE scrim_status note_append(const note_job *job, const node *content, scrim_error *err);

/* Likewise for a member, which is added if it is missing. */
MUST_USE scrim_status note_append_member(const note_job *job, const node *object, const char *key, scrim_error *err);

/* The content of the last of the system and developer messages that `messages` start with, or NULL. */
const node *note_system_content(const node *messages);

#endif
