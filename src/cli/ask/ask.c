#include "base/clock.h"
#include "base/text.h"
#include "cli/ask/dialog.h"
#include "cli/ask/keys.h"
#include "cli/mask.h"
#include "detect/result.h"
#include "mask/foresee.h"

/* Keys count only after a pause this long, since the user may be typing something else when the dialog appears. */
static const double PAUSE_SECONDS = 0.5;
static const double TICK_SECONDS = 0.1;

typedef struct {
    cli *c;
    dialog dialog;
    tty tty;
    buf drawn;
    double last_key_seconds;
    double deadline;
} session;

static void session_close(session *s)
{
    review_free(&s->dialog.review);
    buf_free(&s->dialog.swaps);
    buf_free(&s->dialog.typed);
    buf_free(&s->drawn);
    tty_close(&s->tty);
}

static scrim_status foresee(cli *c, dialog *d, scrim_error *err)
{
    CLEANUP(buf_free) buf findings = {0};
    TRY(review_collect(&d->review, &findings, err));
    const scrim_result result = {.findings = findings, .text_bytes = text_len(c->text)};
    d->swaps.len = 0;
    d->is_stale = false;
    return mask_foresee(c->vault, &d->swaps, c->text, &result, mask_style(c), mask_format(c), err);
}

static scrim_status draw(session *s, scrim_error *err)
{
    dialog *d = &s->dialog;
    TRY(d->is_stale ? foresee(s->c, d, err) : SCRIM_OK);
    d->size = tty_measure(&s->tty);
    d->seconds_left = s->deadline > clock_seconds() ? (int)(s->deadline - clock_seconds()) + 1 : 0;
    CLEANUP(buf_free) buf frame = {0};
    TRY(dialog_draw(d, &frame, err));
    if (str_equal(buf_view(&frame), buf_view(&s->drawn))) {
        return SCRIM_OK;
    }
    tty_write(&s->tty, buf_view(&frame));
    s->drawn.len = 0;
    return buf_append(&s->drawn, buf_view(&frame), err);
}

/* The text must not leave under the hands of a user who is at work on it. */
static void restart_clock(session *s)
{
    s->last_key_seconds = clock_seconds();
    s->deadline = s->last_key_seconds + (double)s->c->config.ask_seconds;
}

static scrim_status begin(session *s, scrim_error *err)
{
    dialog *d = &s->dialog;
    d->mode = MODE_WAITING;
    d->cursor = review_span(&d->review, d->review.current)->found.start;
    d->is_stale = true;
    s->drawn.len = 0;
    restart_clock(s);
    TRY(draw(s, err));
    restart_clock(s);
    return SCRIM_OK;
}

static scrim_status pass_time(session *s, scrim_error *err)
{
    dialog *d = &s->dialog;
    if (clock_seconds() - s->last_key_seconds >= PAUSE_SECONDS) {
        d->mode = d->mode == MODE_WAITING ? MODE_SPANS : d->mode;
        d->is_pasting = false;
    }
    return draw(s, err);
}

static scrim_status take_key(session *s, int key, scrim_error *err)
{
    s->last_key_seconds = clock_seconds();
    if (s->dialog.mode == MODE_WAITING) {
        return SCRIM_OK;
    }
    restart_clock(s);
    return dialog_press(&s->dialog, key, err);
}

/* It draws once the keys that have come are dealt with, so that it keeps up with one that is held down. */
static scrim_status converse(session *s, ask_outcome *out, scrim_error *err)
{
    TRY(begin(s, err));
    for (tty_event event = TTY_QUIET; !s->dialog.is_over;) {
        int key = 0;
        event = key_read(&s->tty, &key, event == TTY_BYTE ? 0 : TICK_SECONDS);
        if (event == TTY_LOST || event == TTY_INTERRUPTED) {
            *out = event == TTY_LOST ? ASK_NOBODY : ASK_CANCELLED;
            return SCRIM_OK;
        }
        TRY(event == TTY_RESUMED ? begin(s, err) : SCRIM_OK);
        TRY(event == TTY_BYTE ? take_key(s, key, err) : pass_time(s, err));
        if (clock_seconds() >= s->deadline) {
            *out = ASK_TIMED_OUT;
            return SCRIM_OK;
        }
    }
    *out = s->dialog.outcome;
    return SCRIM_OK;
}

scrim_status ask_user(cli *c, ask_outcome *out, scrim_error *err)
{
    CLEANUP(session_close) session s = {.c = c};
    buf *findings = &c->result->findings;
    *out = ASK_NOBODY;
    progress_erase(&c->progress);
    restart_clock(&s);
    if (!tty_open(&s.tty, s.deadline)) {
        return SCRIM_OK;
    }
    s.dialog.has_colour = terminal_takes_colour(s.tty.fd);
    TRY(review_init(&s.dialog.review, c->text, findings, &c->config.policy, c->lists, err));
    TRY(converse(&s, out, err));
    if (*out == ASK_APPROVED) {
        findings->len = 0;
        TRY(review_remember(&s.dialog.review, c->lists, err));
    }
    return review_collect(&s.dialog.review, findings, err);
}
