#include "mask/holdback.h"

#include "mask/match.h"

static image_watch watch_after(const holdback *h, str text)
{
    image_watch after = h->images;
    image_watch_read(&after, h->in_tool_call ? STR("") : text);
    return after;
}

/* Gives out what the model wrote, up to `end`. */
static scrim_status pass_on(holdback *h, size_t end, scrim_error *err)
{
    str bytes = str_slice(buf_view(&h->written), h->done, end);
    TRY(buf_append(&h->restored, bytes, err));
    h->images = watch_after(h, bytes);
    h->done = end;
    return SCRIM_OK;
}

/* Leaves `done` at the match if it is to stay. */
static scrim_status restore(holdback *h, const match *m, scrim_error *err)
{
    if (image_watch_in_url(&h->images)) {
        return SCRIM_OK;
    }
    CLEANUP(buf_free) buf value = {0};
    TRY(h->look_up(h->context, &value, &m->name, m->surely_ours, err));
    /* The value could itself be the start of an image's URL. */
    image_watch after = watch_after(h, buf_view(&value));
    if (value.len == 0 || image_watch_in_url(&after)) {
        return SCRIM_OK;
    }
    restoration made = {h->restored.len, h->restored.len + value.len, m->start, m->end, m->name};
    TRY(buf_append(&h->restored, buf_view(&value), err));
    h->images = after;
    h->done = m->end;
    return BUF_PUSH(&h->restorations, made, err);
}

static scrim_status advance(holdback *h, buf *out, bool more_follows, scrim_error *err)
{
    size_t given = h->restored.len;
    for (;;) {
        match m = match_find(buf_view(&h->written), h->done, match_shapes_of(h->style), more_follows);
        TRY(pass_on(h, m.start, err));
        if (m.kind == MATCH_NONE || m.kind == MATCH_PARTIAL) {
            return buf_append(out, str_slice(buf_view(&h->restored), given, h->restored.len), err);
        }
        TRY(m.kind == MATCH_WHOLE ? restore(h, &m, err) : SCRIM_OK);
        TRY(pass_on(h, m.kind == MATCH_WHOLE ? m.end : m.start + 1, err));
    }
}

scrim_status holdback_feed(holdback *h, buf *out, str piece, scrim_error *err)
{
    TRY(buf_append(&h->written, piece, err));
    return advance(h, out, true, err);
}

scrim_status holdback_finish(holdback *h, buf *out, scrim_error *err)
{
    return advance(h, out, false, err);
}

void holdback_free(holdback *h)
{
    buf_free(&h->written);
    buf_free(&h->restored);
    buf_free(&h->restorations);
}
