/* The tables that say what each member of a protocol's objects holds. A member that no row names is free-form JSON,
 * whose strings are texts; so is one whose value is of a kind that its row does not expect. A row also applies to each
 * element of an array. Texts are listed in the order of the rows. */
#ifndef SCRIM_WIRE_FIELD_H
#define SCRIM_WIRE_FIELD_H

#include "base/str.h"

typedef enum {
    FIELD_TEXT,
    FIELD_SAID,      /* a text in the speaker's own words */
    FIELD_KEEP,      /* a string that keeps its bytes */
    FIELD_WORD,      /* likewise, if it looks like an id or a keyword; or an object with the fields `inside` */
    FIELD_SKIP,      /* anything, which keeps its bytes */
    FIELD_MODEL,     /* the model's name */
    FIELD_SECRET,    /* a credential that is meant for the provider */
    FIELD_OBJECT,    /* an object with the fields `inside` */
    FIELD_MAP,       /* an object of such objects, under names that keep their bytes */
    FIELD_MESSAGE,   /* the speaker's words, or an object whose role names the speaker */
    FIELD_CONTENT,   /* the speaker's words, or blocks */
    FIELD_SYSTEM,    /* content that may begin with an attribution block */
    FIELD_RESULT,    /* a tool's output, as a text or blocks */
    FIELD_SIGNED,    /* content that keeps its bytes if a signature stands beside it */
    FIELD_REASONING, /* likewise; and a reply's is never restored, as its signature comes after it */
    FIELD_ENCRYPTED, /* a string that keeps its bytes if it looks encrypted, and is otherwise such reasoning */
    FIELD_DATA,      /* free-form JSON whose keys and numbers are texts too */
    FIELD_INPUT,     /* such data, for a tool */
    FIELD_ARGUMENTS, /* input as JSON in a string */
    FIELD_ACTION,    /* the input of a provider's own tool: an object with the fields `inside` */
    FIELD_SCHEMA,    /* the JSON Schema of a tool's input */
    FIELD_PROMPT,    /* a text, or token ids */
    FIELD_TOKENS,    /* an array that spells a text in a way that cannot be masked */
    FIELD_URL,       /* a data: URL, or else a text */
    FIELD_BASE64,    /* a data: URL, or bare base64 whose media type may stand beside it */
    FIELD_FILE_ID,
} field_kind;

/* The origin that a row gives its texts. */
typedef enum { VOICE_SAME, VOICE_SYSTEM, VOICE_USER, VOICE_ASSISTANT, VOICE_TOOL, VOICE_SIDE } field_voice;

/* A table ends with a row that has no names. If that has an `inside`, the table goes on there. */
typedef struct field {
    const char *names; /* words, or "*" for any */
    field_kind kind;
    field_voice voice;
    const struct field *inside;
    const char *when;  /* words: the types of object that the row is for, with "-" for none; NULL for all */
    const char *media; /* for FIELD_BASE64: the media type where none is given */
} field;

/* Whether `word` is one of `words`, which spaces separate. */
bool field_words_have(const char *words, const char *word);

/* Tables that dialects share. */
extern const field schema_fields[];
extern const field setting_fields[];      /* of the small objects that set options */
extern const field openai_side_fields[];  /* at the top of a request to OpenAI */
extern const field openai_tool_fields[];  /* of a tool's definition */
extern const field content_part_fields[]; /* of a part of a Chat message */
extern const field attachment_fields[];   /* of the audio or file in such a part */
extern const field skipped_fields[];      /* ends a table whose other members all keep their bytes */

#endif
