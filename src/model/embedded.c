#include "model/embedded.h"

#include <stdint.h>

#ifdef __APPLE__
#define READ_ONLY_DATA "__TEXT,__const"
#else
#define READ_ONLY_DATA ".rodata"
#endif

/* The labels are local to this file, and the C names are tied to them whatever prefix the platform uses. */
#define EMBED(name)                                                                                                    \
    __asm__(".pushsection " READ_ONLY_DATA "\n"                                                                        \
            ".balign 64\n" #name "_start:\n"                                                                           \
            ".incbin \"" SCRIM_MODELS_FOLDER "/" #name ".safetensors\"\n" #name "_end:\n"                              \
            ".popsection\n");                                                                                          \
    extern const char name##_start[] __asm__(#name "_start") __attribute__((visibility("hidden")));                    \
    extern const char name##_end[] __asm__(#name "_end") __attribute__((visibility("hidden")));                        \
    str embedded_##name(void)                                                                                          \
    {                                                                                                                  \
        return (str){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};                                   \
    }

EMBED(vocabulary)
EMBED(embeddings)
EMBED(tagger)
