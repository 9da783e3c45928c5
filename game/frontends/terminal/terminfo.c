#include "frontends/terminal/terminfo.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <term.h>
#include <unistd.h>

bool terminfo_open(backend_error_t *error) {
    int status = 0;
    const char *fault = "is not a known terminal";
    if (setupterm(NULL, STDOUT_FILENO, &status) == OK) {
        if (terminfo_string("cup") && terminfo_string("clear")) {
            return true;
        }
        terminfo_close();
        fault = "cannot place its cursor";
    }
    const char *name = getenv("TERM");
    (void)snprintf(error->text, sizeof error->text,
                   "TERM=%.40s %s. Try TERM=xterm-256color, or --backend reader.", name ? name : "",
                   fault);
    return false;
}

void terminfo_close(void) {
    del_curterm(cur_term);
}

bool terminfo_is(const char *family) {
    const char *name = getenv("TERM");
    return name && strncmp(name, family, strlen(family)) == 0;
}

const char *terminfo_string(const char *name) {
    const char *value = tigetstr(name);
    return (intptr_t)value == -1 ? NULL : value;
}

int terminfo_number(const char *name) {
    int value = tigetnum(name);
    return value < 0 ? -1 : value;
}

bool terminfo_flag(const char *name) {
    return tigetflag(name) > 0;
}

static FILE *sink; // tputs gives its callback no context

static int put_in_sink(int byte) {
    return fputc(byte, sink);
}

static void put(FILE *out, const char *sequence) {
    if (sequence) {
        sink = out;
        tputs(sequence, 1, put_in_sink);
    }
}

void terminfo_put(FILE *out, const char *name) {
    put(out, terminfo_string(name));
}

void terminfo_put_colour(FILE *out, const char *name, int colour) {
    const char *format = terminfo_string(name);
    put(out, format ? tiparm(format, colour) : NULL);
}

void terminfo_put_move(FILE *out, int x, int y) {
    put(out, tiparm(terminfo_string("cup"), y, x));
}
