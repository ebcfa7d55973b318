/* Recognises the settings of a tokenizer.json. What would give other ids than ours is refused, never ignored. */
#ifndef SCRIM_TOKENIZER_BPE_SETTINGS_H
#define SCRIM_TOKENIZER_BPE_SETTINGS_H

#include "tokenizer/bpe_tables.h"

#include <jansson.h>

/* Sets the header's normaliser and splits. `name` stands for the file in messages. */
MUST_USE scrim_status bpe_settings_read(bpe_header *header, const json_t *root, const char *name, scrim_error *err);

#endif
