#include "cli/ask/keys.h"

enum { ESCAPE = 0x1B, SEQUENCE_MAX_BYTES = 32 };

/* With nothing after it for this long, the escape byte is a key of its own. */
static const double ESCAPE_SECONDS = 0.1;

static const struct {
    const char *bytes;
    int key;
} spellings[] = {
    {"\r", KEY_ENTER},
    {"\n", KEY_ENTER},
    {"\177", KEY_BACKSPACE},
    {"\b", KEY_BACKSPACE},
    {"\033", KEY_ESCAPE},
    {"\033[Z", KEY_BACK_TAB},
    {"\033[A", KEY_UP},
    {"\033OA", KEY_UP},
    {"\033[B", KEY_DOWN},
    {"\033OB", KEY_DOWN},
    {"\033[C", KEY_RIGHT},
    {"\033OC", KEY_RIGHT},
    {"\033[D", KEY_LEFT},
    {"\033OD", KEY_LEFT},
    {"\033[1;2C", KEY_SHIFT_RIGHT},
    {"\033[1;2D", KEY_SHIFT_LEFT},
    {"\033[5~", KEY_PAGE_UP},
    {"\033[6~", KEY_PAGE_DOWN},
    {"\033[200~", KEY_PASTE_START},
    {"\033[201~", KEY_PASTE_END},
};

/* An unknown sequence is read to its end too, or its last letter would be taken for a key. */
static bool is_complete(const unsigned char *bytes, size_t len)
{
    if (bytes[0] != ESCAPE || len == SEQUENCE_MAX_BYTES) {
        return true;
    }
    if (len <= 2) {
        return len == 2 && bytes[1] != '[' && bytes[1] != 'O';
    }
    return bytes[len - 1] >= '@' && bytes[len - 1] != '[';
}

tty_event key_read(tty *t, int *key, double seconds)
{
    unsigned char bytes[SEQUENCE_MAX_BYTES];
    size_t len = 0;
    tty_event event;
    do {
        event = tty_read(t, &bytes[len], len == 0 ? seconds : ESCAPE_SECONDS);
    } while (event == TTY_BYTE && !is_complete(bytes, ++len));
    if (len == 0 || (event != TTY_BYTE && event != TTY_QUIET)) {
        return event;
    }
    *key = len == 1 ? bytes[0] : KEY_UNKNOWN;
    for (size_t i = 0; i < COUNT(spellings); i++) {
        if (str_equal(str_from(spellings[i].bytes), (str){(const char *)bytes, len})) {
            *key = spellings[i].key;
        }
    }
    return TTY_BYTE;
}
