/* What to fetch: the files of one layout at one commit of a repository, with their sizes and hashes. */
#ifndef SCRIM_PULL_RELEASE_H
#define SCRIM_PULL_RELEASE_H

#include "model/layout.h"
#include "pull/digest.h"
#include "pull/hub.h"

enum { RELEASE_MAX_FILES = 4, REPOSITORY_NAME_BYTES = 200 };

typedef struct {
    const char *name; /* static */
    uint64_t n_bytes;
    char digest[SHA256_DIGITS + 1]; /* or a Git id */
} release_file;

typedef struct {
    const char *layout_name;
    char repository[REPOSITORY_NAME_BYTES];
    char commit[GIT_ID_DIGITS + 1];
    size_t n_files;
    release_file files[RELEASE_MAX_FILES]; /* the backbone is last */
} release;

/* The published release of that layout, unless `other` names one as OWNER/NAME[@REVISION]. The hub is asked for what
 * Scrim does not know by itself. */
MUST_USE scrim_status release_find(release *out, hub *h, layout_kind kind, const char *other, scrim_error *err);

#endif
