#include "sieve.h"

enum {
    CANCEL = 24,
    SUBSTITUTE = 26,
    ESCAPE = 27,
    MAX_PARAMETERS = 16,
    MAX_NUMBER = 9999
};

typedef enum {
    PASS,
    DROP,
    REPEAT // libvterm never finishes that if the last glyph has no width, so it is done here
} verdict_t;

static verdict_t judge_in_sequence(sieve_t *sieve, char byte) {
    if (byte == ';' || byte == ':') {
        sieve->number = 0;
        sieve->separators += sieve->separators < MAX_PARAMETERS;
    } else if (byte >= '0' && byte <= '9') {
        if (sieve->number > MAX_NUMBER / 10)
            return DROP;
        sieve->number = sieve->number * 10 + byte - '0';
    } else {
        sieve->in_sequence = byte < '@' || byte > '~';
        return byte == 'b' ? REPEAT : PASS;
    }
    return sieve->separators < MAX_PARAMETERS ? PASS : DROP;
}

static verdict_t judge(sieve_t *sieve, char byte) {
    if (byte == ESCAPE || byte == CANCEL || byte == SUBSTITUTE)
        *sieve = (sieve_t){.last_printed = sieve->last_printed, .escaped = byte == ESCAPE};
    // Controls take effect in mid-sequence, and leave it open.
    if ((unsigned char)byte < ' ' || byte == '\177')
        return PASS;
    if (sieve->in_sequence)
        return judge_in_sequence(sieve, byte);
    if (!sieve->escaped)
        sieve->last_printed = byte;
    sieve->in_sequence = sieve->escaped && byte == '[';
    sieve->escaped &= byte < '0' || byte > '~';
    return PASS;
}

// curses repeats only characters of one byte.
static void repeat(const sieve_t *sieve, VTerm *vterm) {
    vterm_input_write(vterm, &(char){CANCEL}, 1);
    int count = sieve->number ? sieve->number : 1;
    while (count-- && sieve->last_printed >= ' ' && sieve->last_printed <= '~')
        vterm_input_write(vterm, &sieve->last_printed, 1);
}

void sieve_write(sieve_t *sieve, VTerm *vterm, const char *bytes, size_t size) {
    size_t start = 0;
    for (size_t at = 0; at < size; at++) {
        verdict_t verdict = judge(sieve, bytes[at]);
        if (verdict == PASS)
            continue;
        vterm_input_write(vterm, bytes + start, at - start);
        start = at + 1;
        if (verdict == REPEAT)
            repeat(sieve, vterm);
    }
    vterm_input_write(vterm, bytes + start, size - start);
}
