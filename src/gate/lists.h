/* The user's own words: what is never masked, and what always is. They are sealed like a vault, and shared by all of
 * the user's processes. Threads may share them. */
#ifndef SCRIM_GATE_LISTS_H
#define SCRIM_GATE_LISTS_H

#include "base/buf.h"

/* The numbers are part of the stored format. */
typedef enum {
    LIST_ALLOW = 1,
    LIST_DENY,
    LIST_PATTERN,  /* a regular expression, whose matches are denied */
    LIST_ENV_FILE, /* the path of a .env file, whose values are denied */
} list_type;

typedef struct {
    int64_t id;
    list_type type;
    str text;
    scrim_category category; /* of what it denies */
    int64_t added;           /* seconds since 1970 */
} list_entry;

enum { LIST_ENTRY_MAX_BYTES = 4096 };

typedef struct word_lists word_lists;

/* They are empty until the first refresh, so that an entry that has stopped working can still be removed. It creates no
 * file until an entry is added. */
MUST_USE scrim_status lists_open(word_lists **out, scrim_error *err);
void lists_close(word_lists *l);

/* Takes in what any process has changed since, in the lists and in the .env files. It is cheap if nothing has. */
MUST_USE scrim_status lists_refresh(word_lists *l, scrim_error *err);

/* A value matches as a whole word, in any case. This takes effect at the next refresh.
 * Ignores `id` and `added`. To allow a value takes it off the deny list, and the other way round. An entry that
 * cannot work, such as a malformed pattern, is SCRIM_ERR_ARGUMENT. */
MUST_USE scrim_status lists_add(word_lists *l, const list_entry *e, scrim_error *err);
MUST_USE scrim_status lists_remove(word_lists *l, bool *found, int64_t id, scrim_error *err);

/* Fails as lists_add would, but adds nothing. `*is_idle` tells of a .env file that has no values for now. */
MUST_USE scrim_status lists_try(bool *is_idle, const list_entry *e, scrim_error *err);

/* Each changes all of the entries or none. An entry is removed by its type and text. */
MUST_USE scrim_status lists_add_all(word_lists *l, const list_entry *entries, size_t n_entries, scrim_error *err);
MUST_USE scrim_status lists_remove_all(word_lists *l, size_t *n_removed, const list_entry *entries, size_t n_entries,
                                       scrim_error *err);

typedef scrim_status list_visitor(void *context, const list_entry *e, scrim_error *err);
MUST_USE scrim_status lists_each(word_lists *l, list_visitor *visit, void *context, scrim_error *err);

/* Appends bytes that change whenever more is denied; nothing while nothing is. They hold no value. */
MUST_USE scrim_status lists_describe(word_lists *l, buf *out, scrim_error *err);

/* Appends a finding from SCRIM_FROM_USER for each place of what is denied. Leaves `findings` to be merged. */
MUST_USE scrim_status lists_find_denied(word_lists *l, buf *findings, scrim_text *text, scrim_error *err);

/* Takes out the findings that lie within an allowed value, but none from SCRIM_FROM_USER. Call it before the merge. */
MUST_USE scrim_status lists_drop_allowed(word_lists *l, buf *findings, scrim_text *text, scrim_error *err);

#endif
