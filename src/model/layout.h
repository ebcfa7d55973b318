/* The three forms in which PII-Tracer is published, and which of them a path holds. */
#ifndef SCRIM_MODEL_LAYOUT_H
#define SCRIM_MODEL_LAYOUT_H

#include "base/file.h"

typedef enum { LAYOUT_CHECKPOINT, LAYOUT_GGUF, LAYOUT_VLLM } layout_kind;

#define LAYOUT_CONFIG "config.json"
#define LAYOUT_WEIGHTS "model.safetensors"
#define LAYOUT_TOKENIZER "tokenizer.json"
#define LAYOUT_GGUF_BACKBONE "pplx-pii-masking-backbone-f16.gguf"
#define LAYOUT_GGUF_HEADS "heads.safetensors"
#define LAYOUT_GGUF_CONFIG "pii_head_config.json"

/* Only config.json tells the other two layouts apart. */
typedef struct {
    bool is_gguf;
    buf folder;
    buf gguf_name; /* empty until layout_choose_gguf, unless the path named it */
} layout;

/* `path` is a folder or a GGUF file. `out` starts zeroed, and is freed also after a failure. */
MUST_USE scrim_status layout_find(layout *out, const char *path, scrim_error *err);
void layout_free(layout *l);

/* Of a folder's GGUF files: the published one, or else the only one. */
MUST_USE scrim_status layout_choose_gguf(layout *l, scrim_error *err);

bool layout_has(const layout *l, const char *name);

typedef struct {
    buf path;
    mapped_file file;
} layout_part;

/* Maps one of the folder's files. `out` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status layout_map(const layout *l, layout_part *out, const char *name, scrim_error *err);
void layout_part_close(layout_part *part);

#endif
