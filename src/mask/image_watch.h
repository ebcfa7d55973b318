/* Follows Markdown as it arrives, and tells when it is inside the URL of an image that a viewer would fetch from a
 * host: ![alt](https://...) or <img src="https://...">. It errs towards no, since a placeholder that is left in an edit
 * damages a file: a relative path, code such as vec![1](x), and a fenced block are none. A zeroed watch is at the
 * start. */
#ifndef SCRIM_MASK_IMAGE_WATCH_H
#define SCRIM_MASK_IMAGE_WATCH_H

#include "base/str.h"

#include <stdint.h>

typedef struct {
    char mark; /* ` or ~ */
    size_t indent;
    size_t len;
} fence_marks;

typedef struct {
    fence_marks fence; /* of the block that is open; its len is 0 outside one */
    fence_marks line;  /* what the line began with */
    enum { LINE_INDENT, LINE_MARKS, LINE_BLANKS, LINE_REST } line_part;

    uint64_t recent;   /* the last bytes in lower case, the latest lowest */
    uint64_t brackets; /* a bit for each that is open, the innermost lowest: set for an image's */
    bool escaped;
    bool after_image_text;
    bool has_reference; /* an image has named no URL, so any "[label]: URL" may be its own */
    bool in_img_tag;

    enum { URL_NONE, URL_EXPECTED, URL_SCHEME, URL_REMOTE } url;
    char url_closer; /* a quote or >, or NUL if a space ends the URL */
    size_t url_len;
    size_t url_parentheses;
} image_watch;

void image_watch_read(image_watch *w, str text);

static inline bool image_watch_in_url(const image_watch *w)
{
    return w->url == URL_REMOTE;
}

#endif
