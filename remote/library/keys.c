#include "keys.h"

#include <string.h>

// The part of a word that is still to be parsed.
typedef struct {
    const char *start;
    size_t length;
} span_t;

static inline bool skip(span_t *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || memcmp(span->start, prefix, length) != 0)
        return false;
    span->start += length;
    span->length -= length;
    return true;
}

static inline bool spells(span_t span, const char *name) {
    return span.length == strlen(name) && skip(&span, name);
}

bool dt_parse_decimal(const char *digits, size_t length, uint64_t limit, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        uint64_t digit = (uint64_t)(digits[i] - '0');
        if (digit > 9 || *value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return length > 0 && *value <= limit;
}

// The code of a key in a numbered run, such as F1 to F12; 0 if `name` is not in it.
static inline uint16_t numbered(span_t name, const char *prefix, uint64_t first, uint64_t last,
                                uint16_t first_code) {
    uint64_t number;
    if (!skip(&name, prefix) || !dt_parse_decimal(name.start, name.length, last, &number))
        return 0;
    bool padded = name.length > 1 && name.start[0] == '0';
    return number < first || padded ? 0 : (uint16_t)(first_code + number - first);
}

uint16_t dt_key_code(const char *name, size_t length) {
    static const struct {
        const char *name;
        uint16_t code;
    } named_keys[] = {
        {"Up", DT_KEY_UP},       {"Down", DT_KEY_DOWN},
        {"Left", DT_KEY_LEFT},   {"Right", DT_KEY_RIGHT},
        {"Enter", DT_KEY_ENTER}, {"Space", DT_KEY_SPACE},
        {"Esc", DT_KEY_ESC},     {"QuestionMark", DT_KEY_QUESTION_MARK},
        {"Tab", DT_KEY_TAB},     {"Backspace", DT_KEY_BACKSPACE},
        {"Comma", ','},          {"Period", '.'},
        {"Slash", '/'},          {"Semicolon", ';'},
        {"Quote", '\''},         {"Minus", '-'},
        {"Equal", '='},          {"BracketLeft", '['},
        {"BracketRight", ']'},   {"Backslash", '\\'},
        {"Backquote", '`'},
    };
    if (length <= 1)
        return length == 1 && *name >= 'A' && *name <= 'Z' ? (uint16_t)*name : 0;
    span_t span = {name, length};
    for (size_t i = 0; i < sizeof named_keys / sizeof *named_keys; i++)
        if (*name == *named_keys[i].name && spells(span, named_keys[i].name))
            return named_keys[i].code;
    return numbered(span, "NumPad", 0, 9, DT_KEY_NUMPAD_0) | numbered(span, "D", 0, 9, '0') |
           numbered(span, "F", 1, 12, DT_KEY_F1);
}

static bool parse_timing(const char *start, const char *end, dt_word_t *press) {
    const char *times = memchr(start, 'x', (size_t)(end - start));
    uint64_t frames;
    uint64_t ms;
    if (!times || !dt_parse_decimal(start, (size_t)(times - start), DT_MAX_FRAMES, &frames) ||
        !dt_parse_decimal(times + 1, (size_t)(end - times - 1), DT_MAX_FRAME_MS, &ms))
        return false;
    press->timed = true;
    press->frames = (int32_t)frames;
    press->ms = (int32_t)ms;
    return true;
}

bool dt_parse_press(const char *word, size_t length, dt_word_t *press, dt_error_t *error) {
    int quoted = length < DT_LONGEST_QUOTE ? (int)length : DT_LONGEST_QUOTE;
    const char *at = memchr(word, '@', length);
    span_t name = {word, at ? (size_t)(at - word) : length};
    *press = (dt_word_t){0};
    for (;;) {
        if (!press->ctrl && skip(&name, "Ctrl+"))
            press->ctrl = true;
        else if (!press->alt && skip(&name, "Alt+"))
            press->alt = true;
        else if (!press->shift && skip(&name, "Shift+"))
            press->shift = true;
        else
            break;
    }
    press->code = dt_key_code(name.start, name.length);
    if (!press->code)
        return dt_fail(error,
                       "unknown key '%.*s'; after any Ctrl+, Alt+ and Shift+ comes one of %s",
                       quoted, word, DT_KEY_NAMES);
    if (at && !parse_timing(at + 1, word + length, press))
        return dt_fail(error,
                       "bad timing in '%.*s'; write KEY@FRAMESxMS, with up to %d frames of %d ms",
                       quoted, word, DT_MAX_FRAMES, DT_MAX_FRAME_MS);
    return true;
}

static int character_of(const dt_word_t *press) {
    int code = press->code;
    if (code >= 'A' && code <= 'Z') {
        if (press->ctrl)
            return code - 'A' + 1;
        return press->shift ? code : code - 'A' + 'a';
    }
    static const char unshifted[] = "0123456789,./;'-=[]\\`";
    static const char shifted[] = ")!@#$%^&*(<>?:\"_+{}|~";
    const char *found = press->shift && code < DT_KEY_UP ? strchr(unshifted, code) : NULL;
    if (found)
        return shifted[found - unshifted];
    if (code >= DT_KEY_NUMPAD_0 && code <= DT_KEY_NUMPAD_0 + 9)
        return code - DT_KEY_NUMPAD_0 + '0';
    return code;
}

dt_key_t dt_key_from_press(const dt_word_t *press) {
    return (dt_key_t){
        .code = press->code,
        .alt = press->alt,
        .ctrl = press->ctrl,
        .shift = press->shift,
        .character = character_of(press),
        .timed = press->timed,
        .frames = press->frames,
        .ms = press->ms,
    };
}
