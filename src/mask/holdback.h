/* Restores placeholders in one text of a model's reply, which arrives in pieces. Use from one thread at a time. */
#ifndef SCRIM_MASK_HOLDBACK_H
#define SCRIM_MASK_HOLDBACK_H

#include "base/buf.h"
#include "mask/image_watch.h"
#include "mask/placeholder.h"

/* Appends the placeholder's value to the empty `value`, or leaves it empty if the placeholder is to stay. `surely_ours`
 * is false for a spelling that other text could have by chance. Any status but SCRIM_OK stops the work. */
typedef scrim_status holdback_lookup(void *context, buf *value, const placeholder *name, bool surely_ours,
                                     scrim_error *err);

/* Bytes [start, end) of the restored text stand for bytes [written_start, written_end) of what the model wrote. */
typedef struct {
    size_t start, end;
    size_t written_start, written_end;
    placeholder name;
} restoration;

/* Set the first four fields and zero the rest. */
typedef struct {
    scrim_style style; /* keyed or uuid: only its shape is looked for */
    holdback_lookup *look_up;
    void *context;
    bool in_tool_call;  /* no viewer shows the text, so its images are restored like the rest */
    buf written;        /* all that was fed */
    buf restored;       /* all that was given out */
    buf restorations;   /* in order */
    size_t done;        /* bytes of `written` that `restored` answers for */
    image_watch images; /* has read `restored` */
} holdback;

/* Appends restored text to `out`, keeping back only a tail that could begin a placeholder. `piece` is whole
 * characters. Nothing is restored in the URL of a Markdown image, which a viewer would fetch unasked. */
MUST_USE scrim_status holdback_feed(holdback *h, buf *out, str piece, scrim_error *err);

/* Appends what was kept back. */
MUST_USE scrim_status holdback_finish(holdback *h, buf *out, scrim_error *err);

void holdback_free(holdback *h);

#endif
