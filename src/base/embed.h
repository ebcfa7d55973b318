/* Files that are compiled into the program. */
#ifndef SCRIM_BASE_EMBED_H
#define SCRIM_BASE_EMBED_H

#include "base/str.h"

#include <stdint.h>

#ifdef __APPLE__
#define READ_ONLY_DATA "__TEXT,__const"
#else
#define READ_ONLY_DATA ".rodata"
#endif

/* Declares LABEL_start and LABEL_end around the bytes of the file at `path`. The labels are local to the source file,
 * and the C names are tied to them whatever prefix the platform uses. */
#define EMBED(label, path)                                                                                             \
    __asm__(".pushsection " READ_ONLY_DATA "\n"                                                                        \
            ".balign 64\n" #label "_start:\n"                                                                          \
            ".incbin \"" path "\"\n" #label "_end:\n"                                                                  \
            ".popsection\n");                                                                                          \
    extern const char label##_start[] __asm__(#label "_start") __attribute__((visibility("hidden")));                  \
    extern const char label##_end[] __asm__(#label "_end") __attribute__((visibility("hidden")));

static inline str embedded_bytes(const char *start, const char *end)
{
    return (str){start, (uintptr_t)end - (uintptr_t)start};
}

#endif
