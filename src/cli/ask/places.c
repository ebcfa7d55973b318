#include "cli/ask/places.h"

#include "base/utf8.h"

#include <stdlib.h>

/* A character of more bytes than this is taken for several. */
enum { REACH_BYTES = 128 };

scrim_status place_read(scrim_text *text, str *out, size_t *start, size_t end, scrim_error *err)
{
    str bytes;
    TRY(text_read(text, &bytes, *start, min_size(end + 1, text_len(text)), err));
    size_t first = 0;
    size_t last = min_size(end - *start, bytes.len);
    while (first < last && utf8_is_continuation(bytes.ptr[first])) {
        first++;
    }
    while (last > first && last < bytes.len && utf8_is_continuation(bytes.ptr[last])) {
        last--;
    }
    *start += first;
    *out = str_slice(bytes, first, last);
    return SCRIM_OK;
}

/* Gives the edges of characters that are next before and next after `at`, or the text's ends. */
static scrim_status find_edges(scrim_text *text, size_t *before, size_t *after, size_t at, scrim_error *err)
{
    size_t start = at - min_size(at, REACH_BYTES);
    str bytes;
    TRY(place_read(text, &bytes, &start, at + REACH_BYTES, err));
    *before = start;
    *after = start + bytes.len;
    utf8proc_int32_t state = 0;
    int32_t last = '\0';
    for (size_t i = 0; i < bytes.len;) {
        size_t edge = start + i;
        int32_t c = utf8_next(bytes, &i);
        if (utf8proc_grapheme_break_stateful(last, c, &state)) {
            *before = edge < at ? edge : *before;
            *after = edge > at ? min_size(edge, *after) : *after;
        }
        last = c;
    }
    return SCRIM_OK;
}

scrim_status place_step(scrim_text *text, size_t *at, int n_characters, scrim_error *err)
{
    for (int i = 0; i < abs(n_characters); i++) {
        size_t before;
        size_t after;
        TRY(find_edges(text, &before, &after, *at, err));
        *at = n_characters < 0 ? before : after;
    }
    return SCRIM_OK;
}

static scrim_status follows_break(scrim_text *text, bool *out, size_t at, scrim_error *err)
{
    str last = STR("\n");
    TRY(at > 0 ? text_read(text, &last, at - 1, at, err) : SCRIM_OK);
    *out = last.ptr[0] == '\n';
    return SCRIM_OK;
}

scrim_status place_step_lines(scrim_text *text, size_t *at, int n_lines, size_t n_columns, scrim_error *err)
{
    for (int i = 0; i < abs(n_lines); i++) {
        bool is_line_start = false;
        for (size_t n = 0; n < n_columns && !is_line_start; n++) {
            TRY(place_step(text, at, n_lines < 0 ? -1 : 1, err));
            TRY(follows_break(text, &is_line_start, *at, err));
        }
    }
    return SCRIM_OK;
}
