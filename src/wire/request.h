/* A request's body as a list of texts, which can be edited in place. Every other byte stays as it came.
 * Use one from one thread at a time. */
#ifndef SCRIM_WIRE_REQUEST_H
#define SCRIM_WIRE_REQUEST_H

#include "wire/route.h"

enum { REQUEST_MAX_BYTES = 64 << 20, REQUEST_MAX_DEPTH = 256, REQUEST_MAX_TEXTS = 1 << 20 };

/* The numbers are part of the history's format. */
typedef enum {
    ORIGIN_SYSTEM,    /* tool definitions, system and developer prompts */
    ORIGIN_USER,      /* the user's own words, and nothing else */
    ORIGIN_ASSISTANT, /* its words and its tool calls */
    ORIGIN_TOOL,      /* results, documents, participants' names, and blocks of an unknown type */
    ORIGIN_SIDE,      /* outside the provider's cache: metadata, stop words, headers */
} text_origin;

typedef struct {
    str text; /* decoded, not empty, and valid UTF-8: a NUL or a lone surrogate reads as U+FFFD */
    str key;  /* decoded: what it stands under in free-form JSON, such as a tool's input; else empty */
    text_origin origin;
    size_t group;   /* the texts of one piece of free-form JSON share a number, which no other text has */
    bool is_number; /* a JSON number, as it is written */
    bool is_left;   /* of a kind that is not restored in a reply, so the model's placeholders come back in it */
} request_text;

/* An image, audio, a PDF, a file id or token ids. */
typedef struct {
    str bytes;          /* of the payload, the same each time that it is sent */
    const char *noun;   /* static: "an image" */
    size_t next_text;   /* the index of the first text after it */
    bool can_leave_out; /* a note can take its place */
} request_unread;

typedef struct request request;

/* Borrows `body`, which must outlive it, and is empty for a route without one. A body that is malformed or has a key
 * twice is SCRIM_ERR_TEXT, and one past a limit SCRIM_ERR_LIMIT. */
MUST_USE scrim_status request_read(request **out, const route *r, str body, scrim_error *err);
void request_close(request *req);

/* Adds a copy of a header's value, or the like, to the side texts. One that is a JSON object is read as JSON.
 * `*out` numbers it for request_write_side. */
MUST_USE scrim_status request_add_side(request *req, size_t *out, str value, scrim_error *err);

/* In the order of the provider's cache, which is tools, system, messages; then the side texts. The list is the same
 * whatever the body's spacing, escapes, order of keys and cache marks, and for a string as for one text block.
 * Both are valid until the request is added to or closed. */
const request_text *request_texts(const request *req, size_t *count);
const request_unread *request_unreads(const request *req, size_t *count);

/* Puts a copy of `replacement` in the place of bytes [start, end) of a text, which are whole characters. The edits of
 * one text come in order and do not overlap. A number is replaced whole, and becomes a string:
 * its replacement may come with the quotes or without. */
MUST_USE scrim_status request_edit(request *req, size_t text, size_t start, size_t end, str replacement,
                                   scrim_error *err);

MUST_USE scrim_status request_leave_out(request *req, size_t unread, scrim_error *err);

/* Appends the body with its edits. `note`, unless NULL, goes last in the system prompt of a route that has one: at
 * the same place in every turn. */
MUST_USE scrim_status request_write(const request *req, buf *out, const char *note, scrim_error *err);
MUST_USE scrim_status request_write_side(const request *req, buf *out, size_t side, scrim_error *err);

/* Appends the body without its edits, for the user's own model: under that model's name, and without the credentials
 * that a body can hold for a provider. */
MUST_USE scrim_status request_write_local(const request *req, buf *out, const char *model, scrim_error *err);

#endif
