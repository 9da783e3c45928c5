#include "escape_filter.h"

#include <stdbool.h>

#define LATIN_LEAD '\xc2' // in UTF-8, of U+0080 to U+00BF

enum {
    BELL = 7,
    CANCEL = 24,
    SUBSTITUTE = 26,
    ESCAPE = 27,
    MAX_PARAMETERS = 16, // libvterm's CSI_ARGS_MAX, the size of an array that it does not guard
    MAX_NUMBER = 9999    // beyond any row or column, and too small to overflow or to loop for long
};

typedef enum {
    PASS,
    DROP,
    LATIN,   // the second byte of a character whose first was held back
    ABANDON, // a string, such as the window's title: libvterm reads past the end of some
    REPEAT   // libvterm never finishes that if the last glyph has no width, so it is done here
} action_t;

// U+0080 to U+009F have a width of -1 in libvterm, and take its cursor off the screen.
static action_t action_in_text(escape_filter_t *filter, char byte) {
    bool is_second = filter->last_printed == LATIN_LEAD && (byte & 0xc0) == 0x80;
    filter->last_printed = byte;
    if (is_second)
        return (unsigned char)byte >= 0xa0 ? LATIN : DROP;
    return byte == LATIN_LEAD ? DROP : PASS;
}

static action_t action_after_escape(escape_filter_t *filter, char byte) {
    if (byte == ']' || byte == 'P') {
        filter->place = IN_STRING;
        return ABANDON;
    }
    if (byte >= '0' && byte <= '~')
        filter->place = byte == '[' ? IN_SEQUENCE : IN_TEXT;
    return PASS;
}

static action_t action_in_sequence(escape_filter_t *filter, char byte) {
    if (byte == ';' || byte == ':') {
        filter->number = 0;
        filter->separators += filter->separators < MAX_PARAMETERS;
    } else if (byte >= '0' && byte <= '9') {
        if (filter->number > MAX_NUMBER / 10)
            return DROP;
        filter->number = filter->number * 10 + byte - '0';
    } else {
        filter->place = byte >= '@' && byte <= '~' ? IN_TEXT : IN_SEQUENCE;
        return byte == 'b' ? REPEAT : PASS;
    }
    return filter->separators < MAX_PARAMETERS ? PASS : DROP;
}

static action_t action_for(escape_filter_t *filter, char byte) {
    if (byte == ESCAPE || byte == CANCEL || byte == SUBSTITUTE)
        *filter = (escape_filter_t){.place = byte == ESCAPE ? AFTER_ESCAPE : IN_TEXT,
                                    .last_printed = filter->last_printed};
    if (filter->place == IN_STRING) {
        filter->place = byte == BELL ? IN_TEXT : IN_STRING;
        return DROP;
    }
    // Controls take effect in mid-sequence, and leave it open.
    if ((unsigned char)byte < ' ' || byte == '\177')
        return PASS;
    if (filter->place == IN_TEXT)
        return action_in_text(filter, byte);
    if (byte & 0x80)
        return DROP;
    return filter->place == IN_SEQUENCE ? action_in_sequence(filter, byte)
                                        : action_after_escape(filter, byte);
}

static void put(VTerm *vterm, char byte) {
    vterm_input_write(vterm, &byte, 1);
}

// curses repeats only characters of one byte.
static void repeat(const escape_filter_t *filter, VTerm *vterm) {
    int count = filter->number ? filter->number : 1;
    while (count-- && filter->last_printed >= ' ' && filter->last_printed <= '~')
        put(vterm, filter->last_printed);
}

void escape_filter_write(escape_filter_t *filter, VTerm *vterm, const char *bytes, size_t size) {
    size_t start = 0;
    for (size_t at = 0; at < size; at++) {
        action_t action = action_for(filter, bytes[at]);
        if (action == PASS)
            continue;
        vterm_input_write(vterm, bytes + start, at - start);
        start = at + 1;
        if (action == LATIN)
            vterm_input_write(vterm, (char[]){LATIN_LEAD, bytes[at]}, 2);
        if (action == ABANDON || action == REPEAT)
            put(vterm, CANCEL);
        if (action == REPEAT)
            repeat(filter, vterm);
    }
    vterm_input_write(vterm, bytes + start, size - start);
}
