#include "cli/ask/tty.h"

#include "base/clock.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <unistd.h>

enum { TURN_PAUSE_MS = 50 };

/* The second screen, without a cursor, with pastes marked. Without wrapping, a character that is wider than expected
 * cannot move the rows below it. */
#define TAKE "\033[?1049h\033[?25l\033[?2004h\033[?7l"
#define GIVE_BACK "\033[0m\033[2J\033[H\033[?7h\033[?2004l\033[?25h\033[?1049l"

/* ---- Signals ---- */

static const int caught[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGTTIN, SIGTTOU};
static struct sigaction actions_before[COUNT(caught)];
static volatile sig_atomic_t ending_signal, is_asked_to_stop, has_continued;

/* SIGTTIN and SIGTTOU only make their call fail, where they would stop the job. */
static void note_signal(int number)
{
    if (number == SIGTSTP) {
        is_asked_to_stop = 1;
    } else if (number == SIGCONT) {
        has_continued = 1;
    } else if (number != SIGTTIN && number != SIGTTOU) {
        ending_signal = number;
    }
}

static void catch_signals(void)
{
    for (size_t i = 0; i < COUNT(caught); i++) {
        (void)sigaction(caught[i], NULL, &actions_before[i]);
        if (actions_before[i].sa_handler != SIG_IGN) {
            (void)sigaction(caught[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
        }
    }
}

static void release_signals(void)
{
    for (size_t i = 0; i < COUNT(caught); i++) {
        (void)sigaction(caught[i], &actions_before[i], NULL);
    }
}

/* ---- Taking and giving back ---- */

static bool is_in_foreground(const tty *t)
{
    return tcgetpgrp(t->fd) == getpgrp();
}

static bool set_dialog_modes(tty *t)
{
    struct termios modes = t->modes_before;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG | IEXTEN);
    modes.c_iflag &= ~(tcflag_t)(IXON | ISTRIP);
    modes.c_cc[VMIN] = 0;
    modes.c_cc[VTIME] = 0;
    if (!is_in_foreground(t) || tcsetattr(t->fd, TCSAFLUSH, &modes) != 0) {
        return false;
    }
    tty_write(t, STR(TAKE));
    return true;
}

static bool take(tty *t)
{
    catch_signals();
    t->is_taken = tcgetattr(t->fd, &t->modes_before) == 0 && set_dialog_modes(t);
    if (!t->is_taken) {
        release_signals();
    }
    return t->is_taken;
}

/* In the background the terminal is the shell's, which has set its own modes. */
static void give_back(tty *t)
{
    if (!t->is_taken) {
        return;
    }
    tty_write(t, STR(GIVE_BACK));
    if (is_in_foreground(t)) {
        (void)tcsetattr(t->fd, TCSAFLUSH, &t->modes_before);
    }
    release_signals();
    t->is_taken = false;
}

/* Gates that run side by side ask in turn. All terminals share /dev/tty, so each session locks a byte of its own. */
static bool wait_for_turn(const tty *t, double deadline)
{
    struct flock turn = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = getsid(0), .l_len = 1};
    while (is_in_foreground(t) && clock_seconds() < deadline) {
        if (fcntl(t->fd, F_SETLK, &turn) == 0 || (errno != EAGAIN && errno != EACCES)) {
            return true;
        }
        (void)poll(NULL, 0, TURN_PAUSE_MS);
    }
    return false;
}

bool tty_open(tty *t, double deadline)
{
    const char *kind = getenv("TERM");
    bool can_draw = kind != NULL && kind[0] != '\0' && strcmp(kind, "dumb") != 0;
    int fd = can_draw ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
    *t = (tty){.fd = fd > 0 ? fd : 0};
    return fd > 0 && fd < FD_SETSIZE && wait_for_turn(t, deadline) && take(t);
}

void tty_close(tty *t)
{
    give_back(t);
    if (t->fd > 0) {
        (void)close(t->fd);
    }
    *t = (tty){0};
    if (ending_signal != 0) {
        (void)raise(ending_signal);
    }
}

/* ---- Reading and writing ---- */

/* A key's signal goes to the whole job, as from the terminal, but only now: the shell could otherwise be back before
 * the modes are. */
static tty_event act_on_signal(tty *t, pid_t target, int number)
{
    give_back(t);
    (void)kill(target, number);
    if (number != SIGTSTP) {
        return TTY_INTERRUPTED;
    }
    return take(t) ? TTY_RESUMED : TTY_LOST;
}

static tty_event act_on_byte(tty *t, unsigned char byte)
{
    static const struct {
        int key, signal;
    } keys[] = {{VINTR, SIGINT}, {VQUIT, SIGQUIT}, {VSUSP, SIGTSTP}};
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (byte == t->modes_before.c_cc[keys[i].key] && byte != _POSIX_VDISABLE) {
            return act_on_signal(t, 0, keys[i].signal);
        }
    }
    return TTY_BYTE;
}

static tty_event act_on_news(tty *t)
{
    if (ending_signal != 0) {
        return TTY_INTERRUPTED;
    }
    if (is_asked_to_stop) {
        is_asked_to_stop = 0;
        return act_on_signal(t, getpid(), SIGTSTP);
    }
    if (has_continued) {
        has_continued = 0;
        return set_dialog_modes(t) ? TTY_RESUMED : TTY_LOST;
    }
    return is_in_foreground(t) ? TTY_QUIET : TTY_LOST;
}

/* Not poll, which macOS does not have for /dev/tty. */
static bool wait_for_input(const tty *t, double seconds)
{
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(t->fd, &readable);
    long microseconds = (long)(seconds * 1e6);
    struct timeval patience = {microseconds / 1000000, (suseconds_t)(microseconds % 1000000)};
    return select(t->fd + 1, &readable, NULL, NULL, &patience) > 0;
}

tty_event tty_read(tty *t, unsigned char *byte, double seconds)
{
    bool is_ready = wait_for_input(t, seconds);
    tty_event news = act_on_news(t);
    if (news != TTY_QUIET || !is_ready) {
        return news;
    }
    return read(t->fd, byte, 1) == 1 ? act_on_byte(t, *byte) : TTY_QUIET;
}

void tty_write(const tty *t, str bytes)
{
    /* file_write would try again for ever in the background, where a signal fails each. */
    for (ssize_t n = 0; bytes.len > 0; bytes = str_slice(bytes, n > 0 ? (size_t)n : 0, bytes.len)) {
        n = write(t->fd, bytes.ptr, bytes.len);
        if (n < 0 && (errno != EINTR || !is_in_foreground(t))) {
            return;
        }
    }
}

tty_size tty_measure(const tty *t)
{
    struct winsize size = {0};
    bool is_known = ioctl(t->fd, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
    return is_known ? (tty_size){size.ws_row, size.ws_col} : (tty_size){24, 80};
}
