#include "detect/piece.h"

#include "base/text.h"
#include "base/utf8.h"

range piece_core(const scrim_text *text, size_t start)
{
    return (range){start, min_size(start + PIECE_BYTES, text_len(text))};
}

scrim_status piece_read(piece *out, scrim_text *text, range core, size_t margin, scrim_error *err)
{
    size_t start = core.start - min_size(margin, core.start);
    size_t end = min_size(core.end + margin, text_len(text));
    /* One byte more shows whether the end falls inside a character. */
    str bytes;
    TRY(text_read(text, &bytes, start, min_size(end + 1, text_len(text)), err));
    size_t first = 0;
    size_t last = end - start;
    while (first < last && utf8_is_continuation(bytes.ptr[first])) {
        first++;
    }
    while (last < bytes.len && utf8_is_continuation(bytes.ptr[last])) {
        last--;
    }
    *out = (piece){str_slice(bytes, first, last), start + first, core};
    return SCRIM_OK;
}

scrim_status piece_keep(const piece *p, buf *findings, const buf *found, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(found, scrim_finding); i++) {
        scrim_finding f = BUF_ITEMS(found, scrim_finding)[i];
        f.start += p->offset;
        f.end += p->offset;
        if (f.start < p->core.end && f.end > p->core.start) {
            TRY(BUF_PUSH(findings, f, err));
        }
    }
    return SCRIM_OK;
}
