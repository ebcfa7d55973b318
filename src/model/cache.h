/* Work that is slow to repeat at each start, kept in the cache folder. The cache only saves time: an entry that is
 * missing, stale or damaged is made again, and one that cannot be written is done without. */
#ifndef SCRIM_MODEL_CACHE_H
#define SCRIM_MODEL_CACHE_H

#include "base/file.h"

/* There is one entry for each source and kind, so a new model file replaces the old one's. */
typedef struct {
    const char *source_path;
    const mapped_file *source;
    const char *kind;
    uint64_t version; /* of the entry's format */
} cache_key;

/* Maps the entry into `file`, and gives its contents on a cache line's edge; a NULL `ptr` if there is none. */
str cache_read(mapped_file *file, cache_key key);

void cache_write(cache_key key, str contents);

#endif
