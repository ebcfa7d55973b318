#include "cli/ask/pane.h"

#include "cli/terminal.h"

#include <utf8proc.h>

enum { REPLACEMENT = 0xFFFD, NON_JOINER = 0x200C, JOINER = 0x200D, AS_EMOJI = 0xFE0F };

/* Takes a character off `text`. One that a terminal would obey, or would hide, becomes one that shows. */
static int32_t take_character(str *text)
{
    int32_t c;
    utf8proc_ssize_t n = utf8proc_iterate((const uint8_t *)text->ptr, (utf8proc_ssize_t)text->len, &c);
    bool is_crlf = str_starts_with(*text, STR("\r\n"));
    *text = str_slice(*text, is_crlf ? 2 : (size_t)(n > 0 ? n : 1), text->len);
    if (is_crlf || c == '\n' || c == '\t') {
        return c == '\t' ? ' ' : '\n';
    }
    bool is_hidden = utf8proc_category(c) == UTF8PROC_CATEGORY_CF && c != JOINER && c != NON_JOINER;
    return n <= 0 || terminal_is_control(c) || is_hidden ? REPLACEMENT : c;
}

/* Where terminals differ, the greater: a row may end early, but loses nothing. */
static size_t width_of(int32_t c)
{
    return c == AS_EMOJI || utf8proc_category(c) == UTF8PROC_CATEGORY_MC ? 1 : (size_t)utf8proc_charwidth(c);
}

static scrim_status set_look(pane *p, const char *look, bool is_on, scrim_error *err)
{
    return p->has_colour && look != NULL ? buf_printf(&p->bytes, err, "\033[%sm", is_on ? look : "0") : SCRIM_OK;
}

/* Each row stands alone, since any may be the first that is drawn. */
static scrim_status end_row(pane *p, const char *look, scrim_error *err)
{
    TRY(set_look(p, look, false, err));
    TRY(BUF_PUSH(&p->row_ends, p->bytes.len, err));
    p->column = 0;
    return set_look(p, look, true, err);
}

/* Counts up to a line's end, or just past a row's width. */
static size_t measure(const pane *p, str text, bool only_first_word)
{
    size_t width = 0;
    while (text.len > 0 && width <= p->n_columns) {
        int32_t c = take_character(&text);
        if (c == '\n' || (c == ' ' && only_first_word)) {
            break;
        }
        width += width_of(c);
    }
    return width;
}

static bool needs_new_row(const pane *p, size_t width)
{
    return p->column > 0 && p->column + width > p->n_columns && width <= p->n_columns;
}

scrim_status pane_add(pane *p, str text, const char *look, scrim_error *err)
{
    TRY(set_look(p, look, true, err));
    while (text.len > 0) {
        TRY(p->follows_space && needs_new_row(p, measure(p, text, true)) ? end_row(p, look, err) : SCRIM_OK);
        int32_t c = take_character(&text);
        bool ends_row = c == '\n' || needs_new_row(p, width_of(c));
        p->follows_space = c == ' ';
        p->focus_row = p->focus_is_due ? pane_count_rows(p) - 1 + (ends_row && c > ' ') : p->focus_row;
        p->focus_is_due = false;
        TRY(ends_row ? end_row(p, look, err) : SCRIM_OK);
        if (!ends_row || c > ' ') {
            uint8_t bytes[4];
            TRY(buf_append(&p->bytes, (str){(const char *)bytes, (size_t)utf8proc_encode_char(c, bytes)}, err));
            p->column += width_of(c);
        }
    }
    return set_look(p, look, false, err);
}

scrim_status pane_make_room(pane *p, str text, size_t n_more_columns, scrim_error *err)
{
    return needs_new_row(p, measure(p, text, false) + n_more_columns) ? end_row(p, NULL, err) : SCRIM_OK;
}

void pane_focus(pane *p)
{
    p->focus_row = pane_count_rows(p) - 1;
    p->focus_is_due = true;
}

size_t pane_count_rows(const pane *p)
{
    return BUF_COUNT(&p->row_ends, size_t) + 1;
}

str pane_row(const pane *p, size_t index)
{
    const size_t *ends = BUF_ITEMS(&p->row_ends, size_t);
    size_t n_ended = BUF_COUNT(&p->row_ends, size_t);
    if (index > n_ended) {
        return STR("");
    }
    return str_slice(buf_view(&p->bytes), index > 0 ? ends[index - 1] : 0,
                     index < n_ended ? ends[index] : p->bytes.len);
}

void pane_free(pane *p)
{
    buf_free(&p->bytes);
    buf_free(&p->row_ends);
}
