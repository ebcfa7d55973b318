/* What each key does. */
#include "base/utf8.h"
#include "cli/ask/dialog.h"
#include "cli/ask/keys.h"
#include "cli/ask/places.h"

enum { TYPED_MAX_BYTES = 256, PAGE_LINES = 10 };

typedef scrim_status deed(dialog *d, int how, scrim_error *err);

static const scrim_finding *current(const dialog *d)
{
    return &review_span(&d->review, d->review.current)->found;
}

static scrim_status finish(dialog *d, int outcome, scrim_error *err)
{
    (void)err;
    d->outcome = (ask_outcome)outcome;
    d->is_over = true;
    return SCRIM_OK;
}

static scrim_status enter_mode(dialog *d, int mode, scrim_error *err)
{
    (void)err;
    d->mode = (dialog_mode)mode;
    d->cursor = mode == MODE_SPANS ? current(d)->start : d->cursor;
    d->anchor = d->cursor;
    d->typed.len = 0;
    return SCRIM_OK;
}

static scrim_status go_to_unsure(dialog *d, int step, scrim_error *err)
{
    review_go(&d->review, step, true);
    return enter_mode(d, MODE_SPANS, err);
}

static scrim_status go_to_any(dialog *d, int step, scrim_error *err)
{
    review_go(&d->review, step, false);
    return enter_mode(d, MODE_SPANS, err);
}

static scrim_status toggle(dialog *d, int is_always, scrim_error *err)
{
    d->is_stale = true;
    return is_always ? review_toggle_always(&d->review, err) : review_toggle(&d->review, err);
}

static scrim_status move_start(dialog *d, int step, scrim_error *err)
{
    d->is_stale = true;
    TRY(review_move_edge(&d->review, true, step, err));
    d->cursor = current(d)->start;
    return SCRIM_OK;
}

static scrim_status move_end(dialog *d, int step, scrim_error *err)
{
    d->is_stale = true;
    TRY(review_move_edge(&d->review, false, step, err));
    d->cursor = current(d)->end;
    return SCRIM_OK;
}

static scrim_status move_along(dialog *d, int n_characters, scrim_error *err)
{
    return place_step(d->review.text, &d->cursor, n_characters, err);
}

static scrim_status move_down(dialog *d, int n_lines, scrim_error *err)
{
    return place_step_lines(d->review.text, &d->cursor, n_lines, d->size.n_columns, err);
}

static scrim_status mask_more(dialog *d, int is_typed, scrim_error *err)
{
    d->is_stale = true;
    TRY(is_typed ? review_add_value(&d->review, buf_view(&d->typed), err)
                 : review_add_range(&d->review, min_size(d->anchor, d->cursor), max_size(d->anchor, d->cursor), err));
    return enter_mode(d, MODE_SPANS, err);
}

static scrim_status erase(dialog *d, int unused, scrim_error *err)
{
    (void)unused;
    (void)err;
    while (d->typed.len > 0 && utf8_is_continuation(d->typed.ptr[--d->typed.len])) {
    }
    return SCRIM_OK;
}

#define IN(mode) (1U << (mode))
#define WITH_CURSOR (IN(MODE_POINTING) | IN(MODE_SELECTING))

/* Those with a name are listed on the screen, in this order. */
static const struct {
    unsigned modes;
    int key;
    deed *run;
    int how;
    const char *name, *help;
} bindings[] = {
    {IN(MODE_SPANS), KEY_ENTER, finish, ASK_APPROVED, "Enter", "approve"},
    {IN(MODE_SPANS), KEY_ESCAPE, finish, ASK_CANCELLED, "Esc", "cancel"},
    {IN(MODE_SPANS), 'l', finish, ASK_KEPT_LOCAL, "l", "keep local"},
    {IN(MODE_SPANS), ' ', toggle, false, "Space", "mask/unmask"},
    {IN(MODE_SPANS), 'a', toggle, true, "a", "always"},
    {IN(MODE_SPANS), '\t', go_to_unsure, 1, "Tab", "next unsure"},
    {IN(MODE_SPANS), KEY_BACK_TAB, go_to_unsure, -1, NULL, NULL},
    {IN(MODE_SPANS), KEY_DOWN, go_to_any, 1, "↑↓", "any span"},
    {IN(MODE_SPANS), KEY_UP, go_to_any, -1, NULL, NULL},
    {IN(MODE_SPANS), '[', move_start, -1, "[ ]", "move start"},
    {IN(MODE_SPANS), ']', move_start, 1, NULL, NULL},
    {IN(MODE_SPANS), KEY_SHIFT_LEFT, move_start, -1, NULL, NULL},
    {IN(MODE_SPANS), KEY_SHIFT_RIGHT, move_start, 1, NULL, NULL},
    {IN(MODE_SPANS), KEY_LEFT, move_end, -1, "←→", "move end"},
    {IN(MODE_SPANS), KEY_RIGHT, move_end, 1, NULL, NULL},
    {IN(MODE_SPANS), 's', enter_mode, MODE_POINTING, "s", "select more"},
    {IN(MODE_SPANS), 't', enter_mode, MODE_TYPING, "t", "type more"},
    {IN(MODE_POINTING), ' ', enter_mode, MODE_SELECTING, "Space", "start here"},
    {IN(MODE_POINTING), KEY_ENTER, enter_mode, MODE_SELECTING, NULL, NULL},
    {IN(MODE_SELECTING), ' ', mask_more, false, "Space", "mask it"},
    {IN(MODE_SELECTING), KEY_ENTER, mask_more, false, NULL, NULL},
    {WITH_CURSOR, KEY_LEFT, move_along, -1, "←→↑↓ PgUp PgDn", "move"},
    {WITH_CURSOR, KEY_RIGHT, move_along, 1, NULL, NULL},
    {WITH_CURSOR, KEY_UP, move_down, -1, NULL, NULL},
    {WITH_CURSOR, KEY_DOWN, move_down, 1, NULL, NULL},
    {WITH_CURSOR, KEY_PAGE_UP, move_down, -PAGE_LINES, NULL, NULL},
    {WITH_CURSOR, KEY_PAGE_DOWN, move_down, PAGE_LINES, NULL, NULL},
    {IN(MODE_TYPING), KEY_ENTER, mask_more, true, "Enter", "mask it everywhere"},
    {IN(MODE_TYPING), KEY_BACKSPACE, erase, 0, NULL, NULL},
    {WITH_CURSOR | IN(MODE_TYPING), KEY_ESCAPE, enter_mode, MODE_SPANS, "Esc", "back"},
};

/* What is pasted is never a command. */
scrim_status dialog_press(dialog *d, int key, scrim_error *err)
{
    d->notice.message[0] = '\0';
    d->is_pasting = key == KEY_PASTE_START || (d->is_pasting && key != KEY_PASTE_END);
    if (d->mode == MODE_TYPING && key >= ' ' && key < KEY_UNKNOWN) {
        return d->typed.len < TYPED_MAX_BYTES ? buf_append(&d->typed, (str){&(char){(char)key}, 1}, err) : SCRIM_OK;
    }
    for (size_t i = 0; i < COUNT(bindings) && !d->is_pasting; i++) {
        if ((bindings[i].modes & IN(d->mode)) != 0 && bindings[i].key == key) {
            scrim_status status = bindings[i].run(d, bindings[i].how, &d->notice);
            bool goes_on = status == SCRIM_OK || status == SCRIM_ERR_ARGUMENT;
            return goes_on ? SCRIM_OK : error_set(err, status, "%s", d->notice.message);
        }
    }
    return SCRIM_OK;
}

scrim_status dialog_list_keys(const dialog *d, pane *out, scrim_error *err)
{
    for (size_t i = 0; i < COUNT(bindings); i++) {
        if ((bindings[i].modes & IN(d->mode)) != 0 && bindings[i].name != NULL) {
            CLEANUP(buf_free) buf item = {0};
            TRY(buf_printf(&item, err, " %s", bindings[i].help));
            TRY(pane_make_room(out, str_from(bindings[i].name), strlen("  ") + item.len, err));
            TRY(pane_add(out, out->column > 0 ? STR("  ") : STR(""), NULL, err));
            TRY(pane_add(out, str_from(bindings[i].name), "1", err));
            TRY(pane_add(out, buf_view(&item), "2", err));
        }
    }
    return SCRIM_OK;
}
