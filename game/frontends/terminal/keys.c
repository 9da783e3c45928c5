#include "frontends/terminal/keys.h"

#include <string.h>

#include "frontends/escape_sequence.h"
#include "frontends/terminal/terminfo.h"

#define ESC '\033'

// For terminals that follow none of the three.
static size_t decode_terminfo_arrow(const char *bytes, size_t length, keypress_t *key) {
    static const char *const arrows[] = {"kcuu1", "kcud1", "kcub1", "kcuf1"};
    for (int i = 0; i < 4; i++) {
        const char *sent = terminfo_string(arrows[i]);
        if (sent && *sent && strlen(sent) <= length && memcmp(bytes, sent, strlen(sent)) == 0) {
            key->code = (key_code_t)(CODE_UP + i);
            return strlen(sent);
        }
    }
    return 0;
}

size_t terminal_decode_key(const char *bytes, size_t length, bool final, keypress_t *key) {
    *key = (keypress_t){.code = CODE_NONE};
    size_t taken = decode_terminfo_arrow(bytes, length, key);
    if (taken) {
        return taken;
    }
    if (bytes[0] == ESC) {
        // Only rxvt says Alt with a leading ESC. Elsewhere that is Esc and a quick second key.
        size_t alt = length > 1 && bytes[1] == ESC && terminfo_is("rxvt") ? 1 : 0;
        if (length == alt + 1 && !final) {
            return 0;
        }
        if (length > alt + 1 && (bytes[alt + 1] == '[' || bytes[alt + 1] == 'O')) {
            taken = escape_sequence_decode(bytes + alt, length - alt, key);
            if (!taken) {
                return final ? length : 0;
            }
            key->alt = key->alt || alt;
            return alt + taken;
        }
    }
    *key = keypress_from_char(bytes[0]);
    return 1;
}
