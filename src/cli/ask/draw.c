/* The dialog's screen: a heading, the text, what would be printed, and the keys. */
#include "cli/ask/dialog.h"

/* Each of the two texts has a rule and a row, before the keys get more than one. */
enum { LEAST_TEXT_ROWS = 4 };

typedef struct {
    const dialog *d;
    buf *out;
    size_t n_drawn;
} frame;

static pane new_pane(const dialog *d)
{
    return (pane){.n_columns = d->size.n_columns, .has_colour = d->has_colour};
}

static scrim_status draw_rows(frame *f, const pane *p, size_t top, size_t n_rows, scrim_error *err)
{
    for (size_t i = 0; i < n_rows && f->n_drawn < f->d->size.n_rows; i++) {
        TRY(buf_printf(f->out, err, "\033[%zu;1H\033[K", ++f->n_drawn));
        TRY(buf_append(f->out, pane_row(p, top + i), err));
    }
    return SCRIM_OK;
}

static scrim_status draw_text(frame *f, const char *title, size_t n_rows, bool as_printed, scrim_error *err)
{
    CLEANUP(pane_free) pane rule = new_pane(f->d);
    CLEANUP(buf_free) buf line = {0};
    TRY(buf_printf(&line, err, "── %s ", title));
    for (size_t i = 0; i <= rule.n_columns; i++) {
        TRY(buf_append(&line, STR("─"), err));
    }
    TRY(pane_add(&rule, buf_view(&line), "2", err));
    TRY(draw_rows(f, &rule, 0, 1, err));
    CLEANUP(pane_free) pane text = new_pane(f->d);
    size_t top;
    TRY(dialog_excerpt(f->d, &text, &top, n_rows, as_printed, err));
    return draw_rows(f, &text, top, n_rows, err);
}

static scrim_status describe_span(buf *out, const review *r, scrim_error *err)
{
    static const char *const fates[2][2] = {{"masked", "always masked"}, {"NOT masked", "NEVER masked"}};
    const span *s = review_span(r, r->current);
    size_t n_unsure = 0;
    size_t n_up_to_here = 0;
    for (size_t i = 0; i < review_count(r); i++) {
        n_unsure += review_span(r, i)->is_unsure;
        n_up_to_here = i == r->current ? n_unsure : n_up_to_here;
    }
    TRY(s->is_unsure ? buf_printf(out, err, "Unsure %zu of %zu", n_up_to_here, n_unsure)
                     : buf_printf(out, err, "Span %zu of %zu", r->current + 1, review_count(r)));
    return buf_printf(out, err, ": %s %.2f, %s", s->found.kind, (double)s->found.score,
                      fates[s->is_unmasked][s->is_always]);
}

static scrim_status fill_title(const dialog *d, pane *p, scrim_error *err)
{
    CLEANUP(buf_free) buf clock = {0};
    TRY(buf_printf(&clock, err, "Masks and goes on in %d s.", d->seconds_left));
    TRY(pane_add(p, STR("Scrim: check before this leaves. "), "1", err));
    TRY(pane_make_room(p, buf_view(&clock), 0, err));
    return pane_add(p, buf_view(&clock), "2", err);
}

static scrim_status fill_heading(const dialog *d, pane *p, scrim_error *err)
{
    CLEANUP(buf_free) buf line = {0};
    TRY(describe_span(&line, &d->review, err));
    return pane_add(p, buf_view(&line), NULL, err);
}

static scrim_status fill_footing(const dialog *d, pane *p, scrim_error *err)
{
    if (d->notice.message[0] != '\0') {
        TRY(pane_add(p, STR("Not done: "), "1;31", err));
        TRY(pane_add(p, str_from(d->notice.message), NULL, err));
        TRY(pane_add(p, STR("\n"), NULL, err));
    }
    if (d->mode == MODE_TYPING) {
        TRY(pane_add(p, STR("Mask: "), "1", err));
        TRY(pane_add(p, buf_view(&d->typed), NULL, err));
        TRY(pane_add(p, STR("_\n"), NULL, err));
    }
    return d->mode == MODE_WAITING ? pane_add(p, STR("…"), "2", err) : dialog_list_keys(d, p, err);
}

static size_t less(size_t n, size_t taken)
{
    return n - min_size(n, taken);
}

scrim_status dialog_draw(const dialog *d, buf *out, scrim_error *err)
{
    CLEANUP(pane_free) pane title = new_pane(d);
    CLEANUP(pane_free) pane heading = new_pane(d);
    CLEANUP(pane_free) pane footing = new_pane(d);
    TRY(fill_title(d, &title, err));
    TRY(fill_heading(d, &heading, err));
    TRY(fill_footing(d, &footing, err));
    /* A small window loses the title first, and then the last keys. */
    size_t n_spare = less(d->size.n_rows, LEAST_TEXT_ROWS);
    size_t n_heading = min_size(pane_count_rows(&heading), (n_spare + 1) / 3);
    size_t n_footing = min_size(pane_count_rows(&footing), n_spare - n_heading);
    size_t n_title = pane_count_rows(&title) <= n_spare - n_heading - n_footing ? pane_count_rows(&title) : 0;
    size_t n_text = max_size(less(d->size.n_rows, n_title + n_heading + n_footing + 2), 2);
    frame f = {d, out, 0};
    TRY(draw_rows(&f, &title, 0, n_title, err));
    TRY(draw_rows(&f, &heading, 0, n_heading, err));
    TRY(draw_text(&f, "Text", n_text - n_text / 2, false, err));
    TRY(draw_text(&f, "What would be printed", n_text / 2, true, err));
    return draw_rows(&f, &footing, 0, n_footing, err);
}
