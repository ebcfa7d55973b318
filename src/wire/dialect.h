/* What differs between the providers' protocols. Each has a file of tables, and one for its streams if it has them. */
#ifndef SCRIM_WIRE_DIALECT_H
#define SCRIM_WIRE_DIALECT_H

#include "wire/note.h"

typedef struct stream stream;

struct dialect {
    provider provider;
    const field *request;
    const field *reply;       /* NULL if it holds no text */
    bool takes_snake_case;    /* its tables are in camelCase */
    bool names_model_in_path; /* and as "models/NAME" in a body */
    const char *text_block;   /* up to the string: {"type":"text","text": */

    /* Puts the note last in the system prompt. NULL if there is none. */
    scrim_status (*add_note)(const note_job *job, const node *body, scrim_error *err);

    /* Restores one event, which is an object. NULL if replies are never streamed. */
    scrim_status (*read_event)(stream *s, const node *event, scrim_error *err);
    bool ends_with_done; /* the data "[DONE]" */
    bool streams_arrays;

    /* Appends the events for an error. NULL if that is one event without a name, with `body` as its data. */
    scrim_status (*write_failure)(const stream *s, buf *out, str body, const char *message, scrim_error *err);
};

MUST_USE scrim_status chat_read_event(stream *s, const node *event, scrim_error *err);
MUST_USE scrim_status responses_read_event(stream *s, const node *event, scrim_error *err);
MUST_USE scrim_status anthropic_read_event(stream *s, const node *event, scrim_error *err);
MUST_USE scrim_status gemini_read_event(stream *s, const node *event, scrim_error *err);
MUST_USE scrim_status responses_write_failure(const stream *s, buf *out, str body, const char *message,
                                              scrim_error *err);
MUST_USE scrim_status anthropic_write_failure(const stream *s, buf *out, str body, const char *message,
                                              scrim_error *err);

/* Each ends with a zeroed row. In a path, {id} and {model} stand for one name. */
extern const route chat_routes[];
extern const route completions_routes[];
extern const route responses_routes[];
extern const route anthropic_routes[];
extern const route gemini_routes[];

/* Tables that a dialect's two files share. */
extern const field responses_item_fields[];
extern const field responses_part_fields[];
extern const field responses_reply_fields[];
extern const field anthropic_block_fields[];
extern const field anthropic_citation_fields[];
extern const field gemini_part_fields[];

/* The arguments that the request's tools mark as encrypted. */
const map *request_encrypted(const request *req);
const dialect *request_dialect(const request *req);

#endif
