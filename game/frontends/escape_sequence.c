#include "frontends/escape_sequence.h"

#include <ctype.h>
#include <stdlib.h>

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

size_t escape_sequence_decode(const char *bytes, size_t length, keypress_t *key) {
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
