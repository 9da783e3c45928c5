// The names of keys, and the words of scripts.
#ifndef DT_KEYS_H
#define DT_KEYS_H

#include "doubletake.h"

typedef enum {
    DT_WORD_KEY,
    DT_WORD_CHANGE, // of a player's control
    DT_WORD_TICKS,
    DT_WORD_LOOK, // only takes a checkpoint or a frame's hash
    DT_WORD_FEATURES,
    DT_WORD_END // of a script
} dt_word_kind_t;

// A word as a script holds it, kept small because a script may hold millions.
typedef struct {
    uint16_t code;
    uint8_t kind : 4, player : 4;
    bool alt : 1, ctrl : 1, shift : 1, timed : 1;
    bool takes_checkpoint : 1, takes_frame : 1;
    union {
        int32_t frames, ticks, value;
    };
    int32_t ms;
} dt_word_t;

enum {
    DT_LONGEST_QUOTE = 60 // of a word, in an error
};

#define DT_KEY_NAMES                                                                               \
    "A-Z, D0-D9, NumPad0-NumPad9, F1-F12, Up, Down, Left, Right, Enter, Space, Esc, "              \
    "QuestionMark, "                                                                               \
    "Tab, Backspace, Comma, Period, Slash, Semicolon, Quote, Minus, Equal, BracketLeft, "          \
    "BracketRight, Backslash, Backquote"

uint16_t dt_key_code(const char *name, size_t length); // 0 if there is no such key

// Parses a word such as "Ctrl+Left@3x16".
bool dt_parse_press(const char *word, size_t length, dt_word_t *press, dt_error_t *error);

dt_key_t dt_key_from_press(const dt_word_t *press);

// Parses decimal digits and nothing else, up to `limit`.
bool dt_parse_decimal(const char *digits, size_t length, uint64_t limit, uint64_t *value);

#endif
