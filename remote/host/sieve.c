#include "sieve.h"

#include <stdbool.h>

#define LATIN_LEAD '\xc2' // in UTF-8, of U+0080 to U+00BF

enum {
    BELL = 7,
    CANCEL = 24,
    SUBSTITUTE = 26,
    ESCAPE = 27,
    MAX_PARAMETERS = 16,
    MAX_NUMBER = 9999
};

typedef enum {
    PASS,
    DROP,
    LATIN,   // the second byte of a character whose first was held back
    ABANDON, // a string, such as the window's title: libvterm reads past the end of some
    REPEAT   // libvterm never finishes that if the last glyph has no width, so it is done here
} verdict_t;

// U+0080 to U+009F have a width of -1 in libvterm, and take its cursor off the screen.
static verdict_t judge_in_text(sieve_t *sieve, char byte) {
    bool is_second = sieve->last_printed == LATIN_LEAD && (byte & 0xc0) == 0x80;
    sieve->last_printed = byte;
    if (is_second)
        return (unsigned char)byte >= 0xa0 ? LATIN : DROP;
    return byte == LATIN_LEAD ? DROP : PASS;
}

static verdict_t judge_after_escape(sieve_t *sieve, char byte) {
    if (byte == ']' || byte == 'P') {
        sieve->place = IN_STRING;
        return ABANDON;
    }
    if (byte >= '0' && byte <= '~')
        sieve->place = byte == '[' ? IN_SEQUENCE : IN_TEXT;
    return PASS;
}

static verdict_t judge_in_sequence(sieve_t *sieve, char byte) {
    if (byte == ';' || byte == ':') {
        sieve->number = 0;
        sieve->separators += sieve->separators < MAX_PARAMETERS;
    } else if (byte >= '0' && byte <= '9') {
        if (sieve->number > MAX_NUMBER / 10)
            return DROP;
        sieve->number = sieve->number * 10 + byte - '0';
    } else {
        sieve->place = byte >= '@' && byte <= '~' ? IN_TEXT : IN_SEQUENCE;
        return byte == 'b' ? REPEAT : PASS;
    }
    return sieve->separators < MAX_PARAMETERS ? PASS : DROP;
}

static verdict_t judge(sieve_t *sieve, char byte) {
    if (byte == ESCAPE || byte == CANCEL || byte == SUBSTITUTE)
        *sieve = (sieve_t){.place = byte == ESCAPE ? AFTER_ESCAPE : IN_TEXT,
                           .last_printed = sieve->last_printed};
    if (sieve->place == IN_STRING) {
        sieve->place = byte == BELL ? IN_TEXT : IN_STRING;
        return DROP;
    }
    // Controls take effect in mid-sequence, and leave it open.
    if ((unsigned char)byte < ' ' || byte == '\177')
        return PASS;
    if (sieve->place == IN_TEXT)
        return judge_in_text(sieve, byte);
    if (byte & 0x80)
        return DROP;
    return sieve->place == IN_SEQUENCE ? judge_in_sequence(sieve, byte)
                                       : judge_after_escape(sieve, byte);
}

static void put(VTerm *vterm, char byte) {
    vterm_input_write(vterm, &byte, 1);
}

// curses repeats only characters of one byte.
static void repeat(const sieve_t *sieve, VTerm *vterm) {
    int count = sieve->number ? sieve->number : 1;
    while (count-- && sieve->last_printed >= ' ' && sieve->last_printed <= '~')
        put(vterm, sieve->last_printed);
}

void sieve_write(sieve_t *sieve, VTerm *vterm, const char *bytes, size_t size) {
    size_t start = 0;
    for (size_t at = 0; at < size; at++) {
        verdict_t verdict = judge(sieve, bytes[at]);
        if (verdict == PASS)
            continue;
        vterm_input_write(vterm, bytes + start, at - start);
        start = at + 1;
        if (verdict == LATIN)
            vterm_input_write(vterm, (char[]){LATIN_LEAD, bytes[at]}, 2);
        if (verdict == ABANDON || verdict == REPEAT)
            put(vterm, CANCEL);
        if (verdict == REPEAT)
            repeat(sieve, vterm);
    }
    vterm_input_write(vterm, bytes + start, size - start);
}
