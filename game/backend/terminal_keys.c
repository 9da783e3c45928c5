#include "backend/terminal_keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "backend/terminal_info.h"

#define ESC '\033'
#define NUMPAD(digit) ((key_code_t)(CODE_NUMPAD0 + (digit)))
#define FUNCTION(number) ((key_code_t)(CODE_F1 - 1 + (number)))

// By the last byte of a sequence. With NumLock off the numpad's corners send Home, End, Page Up
// and Page Down, so those are the corners.
static const key_code_t lettered[128] = {
    ['A'] = CODE_UP,     ['B'] = CODE_DOWN,   ['C'] = CODE_RIGHT,  ['D'] = CODE_LEFT,
    ['a'] = CODE_UP,     ['b'] = CODE_DOWN,   ['c'] = CODE_RIGHT,  ['d'] = CODE_LEFT,
    ['H'] = NUMPAD(7),   ['F'] = NUMPAD(1),   ['E'] = NUMPAD(5),   ['M'] = CODE_ENTER,
    ['P'] = FUNCTION(1), ['Q'] = FUNCTION(2), ['R'] = FUNCTION(3), ['S'] = FUNCTION(4),
    ['p'] = NUMPAD(0),   ['q'] = NUMPAD(1),   ['r'] = NUMPAD(2),   ['s'] = NUMPAD(3),
    ['t'] = NUMPAD(4),   ['u'] = NUMPAD(5),   ['v'] = NUMPAD(6),   ['w'] = NUMPAD(7),
    ['x'] = NUMPAD(8),   ['y'] = NUMPAD(9),
};

// By the number in "ESC [ number ~".
static const key_code_t numbered[] = {
    [1] = NUMPAD(7),     [2] = NUMPAD(0),     [4] = NUMPAD(1),     [5] = NUMPAD(9),
    [6] = NUMPAD(3),     [7] = NUMPAD(7),     [8] = NUMPAD(1),     [11] = FUNCTION(1),
    [12] = FUNCTION(2),  [13] = FUNCTION(3),  [14] = FUNCTION(4),  [15] = FUNCTION(5),
    [17] = FUNCTION(6),  [18] = FUNCTION(7),  [19] = FUNCTION(8),  [20] = FUNCTION(9),
    [21] = FUNCTION(10), [23] = FUNCTION(11), [24] = FUNCTION(12),
};

// `bytes` is a whole sequence: ESC, [ or O, parameters, and the byte at `last`.
static keypress_t key_of_sequence(const char *bytes, size_t last) {
    long parameters[2] = {0, 0};
    const char *next = bytes + 2;
    for (int i = 0; i < 2 && isdigit((unsigned char)*next); i++) {
        char *end = NULL;
        parameters[i] = strtol(next, &end, 10);
        next = *end == ';' ? end + 1 : end;
    }
    keypress_t key = {.code = CODE_NONE};
    if (next != bytes + last) {
        return key; // a report of some kind
    }
    long modifiers = parameters[1];
    if (bytes[last] != '~') {
        key.code = lettered[bytes[last] & 0x7F];
        modifiers = modifiers ? modifiers : parameters[0];
    } else if (parameters[0] < (long)(sizeof numbered / sizeof *numbered)) {
        key.code = numbered[parameters[0]];
    }
    if (bytes[last] >= 'a' && bytes[last] <= 'd') { // rxvt's modified arrows
        key.shift = bytes[1] == '[';
        key.ctrl = bytes[1] == 'O';
    } else if (modifiers > 1) { // xterm's: one more than a set of bits
        key.shift = (modifiers - 1) & 1;
        key.alt = (modifiers - 1) & (2 | 8);
        key.ctrl = (modifiers - 1) & 4;
    }
    return key;
}

// `bytes` starts with ESC [ or ESC O. Returns 0 if the sequence has not ended.
static size_t decode_sequence(const char *bytes, size_t length, keypress_t *key) {
    if (length > 2 && bytes[2] == '[') { // the Linux console's F1 to F5
        if (length > 3 && bytes[3] >= 'A' && bytes[3] <= 'E') {
            key->code = FUNCTION(1 + bytes[3] - 'A');
        }
        return length > 3 ? 4 : 0;
    }
    for (size_t last = 2; last < length; last++) {
        if (bytes[last] < ' ' || bytes[last] > '~') {
            return last; // broken off; what follows is a key of its own
        }
        if (bytes[last] >= '@' || bytes[last] == '$') { // rxvt ends shifted keys with $
            *key = key_of_sequence(bytes, last);
            return last + 1;
        }
    }
    return 0;
}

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
            taken = decode_sequence(bytes + alt, length - alt, key);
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
