/* Keys, from the bytes that a terminal sends. */
#ifndef SCRIM_CLI_ASK_KEYS_H
#define SCRIM_CLI_ASK_KEYS_H

#include "cli/ask/tty.h"

/* Below these, a key is its byte. */
enum {
    KEY_UNKNOWN = 0x100,
    KEY_ENTER,
    KEY_ESCAPE,
    KEY_BACKSPACE,
    KEY_BACK_TAB,
    KEY_UP,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_SHIFT_LEFT,
    KEY_SHIFT_RIGHT,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_PASTE_START,
    KEY_PASTE_END,
};

/* As tty_read. It sets `*key` for TTY_BYTE. */
tty_event key_read(tty *t, int *key, double seconds);

#endif
