/* A streamed reply between its events: the texts that are under way. Each dialect reads its events with these steps. */
#ifndef SCRIM_WIRE_STREAM_H
#define SCRIM_WIRE_STREAM_H

#include "wire/pieces.h"

enum { STREAM_MAX_STRANDS = 4096 };

#define STREAM_EVERY_UNIT SIZE_MAX

typedef struct {
    size_t unit;      /* a choice, block or item */
    const char *part; /* static: what it is of that unit */
    size_t index;     /* where a unit has several such parts */
} strand_id;

/* One text that comes in deltas. */
typedef struct {
    strand_id id;
    field_kind kind; /* FIELD_TEXT, FIELD_INPUT, FIELD_ARGUMENTS, or FIELD_REASONING to leave it as it is */
    asker asker;
    node_word call_id;
    bool is_signed;
    bool is_kept_in_pieces; /* a client may send each piece back as a text of its own */

    /* A delta of its own, for what is still held at the end: the dialect sets the JSON before and after the string,
     * without the last brace, and the event's name if events have names. */
    buf before;
    const char *after;
    node_word event_name;

    string_pieces string; /* for arguments, only its `raw` and `n_read` */
    argument_pieces arguments;
    size_t n_echoed;       /* of string.raw */
    const char *piece_end; /* of its piece in the event in hand, or NULL */
    bool gave_nothing;     /* for that piece */
} strand;

/* An event that goes out before the one in hand. */
typedef struct {
    node_word name;
    size_t start, end; /* in `added_bytes` */
} added_event;

/* Set the mender and zero the rest. */
struct stream {
    mender mender;
    buf strands;
    size_t n_bytes;  /* fed to those */
    bool is_over;    /* the dialect's final event has come */
    bool has_ending; /* a reason for ending has, which will do if no strand is open */
    size_t n_added;
    size_t next_sequence_number;
    map tool_places; /* by unit, in `tools` */
    buf tools;       /* node_word */

    /* Of the event in hand. */
    parcel event;
    buf added, added_bytes;
    bool is_dropped;
};

/* Reads an event's data, which it borrows until the next call. Empty data stands for the stream's last mark. */
MUST_USE scrim_status stream_read(stream *s, str data, scrim_error *err);

bool stream_may_end(const stream *s);
void stream_free(stream *s);

/* ---- For dialects. A strand moves when another is opened or ended. ---- */

strand *stream_find(const stream *s, strand_id id);
MUST_USE scrim_status stream_open(stream *s, strand **out, strand_id id, field_kind kind, node_word tool,
                                  scrim_error *err);

/* Restores a string of the event in hand as the strand's next piece. Anything but a string is passed over. */
MUST_USE scrim_status stream_feed(stream *s, strand *st, const node *piece, scrim_error *err);

/* Gives out what is held, in the strand's piece of this event or else in an event before it. `st` may be NULL. */
MUST_USE scrim_status stream_end(stream *s, strand *st, scrim_error *err);
MUST_USE scrim_status stream_end_unit(stream *s, size_t unit, scrim_error *err);

/* Restores an object of the event in hand, or NULL, as the assistant's. */
MUST_USE scrim_status stream_restore(stream *s, const field *table, const node *object, scrim_error *err);

/* Appends an opening brace, then those of the object's members that `names` has, each with a comma after it. */
MUST_USE scrim_status stream_copy_members(buf *out, const node *object, const char *names, scrim_error *err);

/* Whether the event is an error in the way of OpenAI and Google. */
bool stream_is_error(const node *event);

#endif
