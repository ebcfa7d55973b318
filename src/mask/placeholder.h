/* What placeholders are called, and how they are written. Nothing here keeps state. */
#ifndef SCRIM_MASK_PLACEHOLDER_H
#define SCRIM_MASK_PLACEHOLDER_H

#include "base/error.h"
#include "base/str.h"

/* A scrim_category, or TAG_LITERAL for input that has a placeholder's shape. */
typedef unsigned placeholder_tag;
enum { TAG_LITERAL = SCRIM_OTHER + 1, N_TAGS };

enum {
    PLACEHOLDER_HASH_BYTES = 16,
    PLACEHOLDER_MAX_NUMBER = 999999999,
    KEYED_ID_BYTES = 10,
    UUID_BYTES = 36,
    UUID_HEAD_BYTES = 24, /* four groups and their hyphens, which hold the check bits */
};

/* What all spellings of one placeholder share: "PERSON_1", "PERSON_K7M2Q9XA4T" or a UUID in lower case. */
typedef struct {
    char text[UUID_BYTES + 1];
} placeholder;

/* A placeholder as it stands in a text: "[PERSON_1]". */
typedef struct {
    char text[UUID_BYTES + sizeof "\"[#]\""];
} spelling;

/* "PERSON". `tag` must be below N_TAGS. */
const char *placeholder_tag_name(placeholder_tag tag);

placeholder placeholder_numbered(placeholder_tag tag, uint32_t number);
placeholder placeholder_keyed(placeholder_tag tag, const unsigned char hash[PLACEHOLDER_HASH_BYTES]);
placeholder placeholder_uuid(const unsigned char hash[PLACEHOLDER_HASH_BYTES]);
placeholder placeholder_redacted(placeholder_tag tag);

/* Whether a keyed id can hold that byte. */
bool placeholder_is_id_byte(char c);

/* Whether the head of `uuid`, in lower case, is that of one of ours. If so, tells whether it was written for a JSON
 * number, and clears the bit that says so. */
bool placeholder_read_uuid_head(placeholder *uuid, bool *is_number);

spelling placeholder_spell(const placeholder *name, scrim_format format);

/* The JSON string that stands for a number. If `restorable`, it bears the sign that its quotes are not the text's. */
spelling placeholder_spell_number(const placeholder *name, bool restorable);

#endif
