/* The body of a record: ranges of a text, each with what stands there. docs/storage.md gives the bytes. */
#ifndef SCRIM_GATEWAY_SCREEN_MARKS_H
#define SCRIM_GATEWAY_SCREEN_MARKS_H

#include "base/buf.h"
#include "mask/placeholder.h"

enum { MARK_MAX_SPELLING_BYTES = 255 };

typedef struct {
    scrim_finding found; /* its range, kind, category, source and score */
    placeholder_tag tag;
    bool continues; /* it is a further part of the value that the mark before it belongs to */
    str spelling;   /* of its placeholder, if that is not the usual one */
} mark;

static inline str mark_value(const mark *m, str text)
{
    return str_slice(text, m->found.start, m->found.end);
}

/* Offsets are below 4 GiB. */
MUST_USE scrim_status marks_append(buf *body, const mark *m, scrim_error *err);

/* Takes the first mark off `*rest`, from which it borrows. False if there is no whole one. */
bool marks_next(mark *out, str *rest);

/* The same, but the mark reaches over the further parts of its value, which it takes too. */
bool marks_next_value(mark *out, str *rest);

/* Whether `m`, which `rest` follows, covers only a part of its value. */
bool mark_is_part(const mark *m, str rest);

/* Whether `body` is whole marks, in order, on the edges of characters of `text`. */
bool marks_fit(str body, str text);

#endif
