#include "transcript.h"

#include <stdbool.h>
#include <string.h>

enum {
    ESCAPE = 27
};

// Returns the last byte of the sequence whose Esc comes just before `at`.
static const char *skip_sequence(const char *at, const char *last) {
    if (*at == ']' || *at == 'P') { // a string, up to Bell or to Esc and a backslash
        while (at < last && *at != '\a' && !(*at == '\\' && at[-1] == ESCAPE))
            at++;
        return at;
    }
    bool has_parameters = *at == '[';
    at += has_parameters && at < last;
    while (at < last && *at >= ' ' && *at < (has_parameters ? '@' : '0'))
        at++;
    return at;
}

void print_plainly(const char *bytes, size_t size, FILE *file) {
    bool mid_line = false;
    for (const char *at = bytes, *end = bytes + size; at < end; at++) {
        if (*at == ESCAPE && at + 1 < end) {
            at = skip_sequence(at + 1, end - 1);
            if (mid_line && *at && strchr("Hdl", *at)) { // the cursor went to another line
                putc('\n', file);
                mid_line = false;
            }
        } else if ((unsigned char)*at >= ' ' || *at == '\n' || *at == '\t') {
            putc(*at, file);
            mid_line = *at != '\n';
        }
    }
    fflush(file);
}
