/* A JSON array of objects that arrives in pieces, as Gemini streams without `alt=sse`. */
#ifndef SCRIM_WIRE_ELEMENTS_H
#define SCRIM_WIRE_ELEMENTS_H

#include "base/error.h"
#include "base/str.h"

/* A zeroed one is before the array. */
typedef struct {
    size_t at;
    size_t start; /* of the object in hand */
    size_t depth;
    char last_mark; /* outside the objects: a bracket, a comma, or an object's closing brace */
    bool in_string;
    bool after_backslash;
} element_splitter;

typedef struct {
    str lead;   /* what stands before the object; or the array's end, or spaces after that */
    str object; /* empty if there is none */
} element;

/* Finds what `bytes` start with, or leaves both parts empty until more has come. Give it the same start again until
 * it finds something. */
MUST_USE scrim_status element_split(element_splitter *s, element *out, str bytes, scrim_error *err);

#endif
