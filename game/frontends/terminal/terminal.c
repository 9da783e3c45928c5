// One character per cell, filling whatever size the terminal has.
#include "frontends/terminal/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "frontends/terminal/keys.h"
#include "frontends/terminal/paint.h"
#include "frontends/terminal/terminfo.h"
#include "frontends/terminal/tty.h"

enum {
    INPUT_MAX = 256,
    ESC_WAIT_MS = 40,       // an ESC that nothing follows for this long is the Esc key
    SEQUENCE_WAIT_MS = 500, // a sequence that has surely begun may straggle over a slow link
    CTRL_L = '\f',          // redraws, by custom
};

typedef struct {
    painter_t painter;
    char input[INPUT_MAX]; // read, but not yet decoded
    size_t input_length;
    uint64_t input_ms; // when the last of it came
} terminal_t;

static uint64_t terminal_now_ms(void *ctx) {
    (void)ctx;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static grid_size_t terminal_size(void *ctx) {
    (void)ctx;
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col && window.ws_row) {
        return (grid_size_t){window.ws_col, window.ws_row};
    }
    return (grid_size_t){terminfo_number("cols"), terminfo_number("lines")};
}

static input_t redraw(terminal_t *terminal) {
    painter_forget(&terminal->painter);
    return (input_t){.kind = INPUT_RESIZE};
}

// The first event in the input that has been read, if it holds a whole one.
static input_t take_event(terminal_t *terminal, bool final) {
    input_t event = {.kind = INPUT_NONE};
    while (event.kind == INPUT_NONE && terminal->input_length > 0) {
        size_t taken =
            terminal_decode_key(terminal->input, terminal->input_length,
                                final || terminal->input_length == INPUT_MAX, &event.key);
        if (taken == 0) {
            break;
        }
        if (event.key.code != CODE_NONE) {
            event.kind = INPUT_KEY;
        } else if (terminal->input[0] == CTRL_L) {
            event = redraw(terminal);
        }
        terminal->input_length -= taken;
        memmove(terminal->input, terminal->input + taken, terminal->input_length);
    }
    return event;
}

static input_t read_event(terminal_t *terminal) {
    ssize_t length = read(STDIN_FILENO, terminal->input + terminal->input_length,
                          INPUT_MAX - terminal->input_length);
    if (length <= 0) {
        bool passing = length < 0 && (errno == EINTR || errno == EAGAIN);
        return (input_t){.kind = passing ? INPUT_NONE : INPUT_QUIT};
    }
    terminal->input_length += (size_t)length;
    terminal->input_ms = terminal_now_ms(terminal);
    return take_event(terminal, false);
}

// How much longer an unfinished sequence may take.
static int patience_ms(terminal_t *terminal) {
    bool only_esc = terminal->input[terminal->input_length - 1] == '\033';
    uint64_t deadline = terminal->input_ms + (only_esc ? ESC_WAIT_MS : SEQUENCE_WAIT_MS);
    uint64_t now = terminal_now_ms(terminal);
    return now < deadline ? (int)(deadline - now) : 0;
}

static input_t terminal_wait(void *ctx, int timeout_ms) {
    terminal_t *terminal = ctx;
    input_t event = take_event(terminal, false);
    if (event.kind != INPUT_NONE) {
        return event;
    }
    bool unfinished = terminal->input_length > 0;
    if (unfinished) {
        int patience = patience_ms(terminal);
        timeout_ms = timeout_ms == WAIT_FOREVER || patience < timeout_ms ? patience : timeout_ms;
    }
    switch (tty_wait(timeout_ms)) {
    case TTY_INPUT:
        return read_event(terminal);
    case TTY_REDRAW:
        return redraw(terminal);
    case TTY_QUIT:
        return (input_t){.kind = INPUT_QUIT};
    case TTY_NOTHING:
        break;
    }
    return take_event(terminal, unfinished && patience_ms(terminal) == 0);
}

// A frame goes out in one write, so that the terminal does not show half of it.
static void terminal_present(void *ctx, const grid_t *grid) {
    terminal_t *terminal = ctx;
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    if (!out) {
        return;
    }
    painter_paint(&terminal->painter, grid, out);
    if (fclose(out) == 0) {
        tty_write(bytes, length);
    } else {
        painter_forget(&terminal->painter);
    }
    free(bytes);
}

static void terminal_close(void *ctx) {
    tty_close();
    terminfo_close();
    free(ctx);
}

bool terminal_open(backend_t *backend, backend_error_t *error) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        *error = (backend_error_t){
            "input or output is not a terminal. Use --backend reader to play through a pipe."};
        return false;
    }
    if (!terminfo_open(error)) {
        return false;
    }
    *error = (backend_error_t){"out of memory."};
    terminal_t *terminal = calloc(1, sizeof *terminal);
    if (!terminal || !tty_open(error)) {
        free(terminal);
        terminfo_close();
        return false;
    }
    terminal->painter.depth = pen_depth();
    *backend = (backend_t){
        .ctx = terminal,
        .size = terminal_size,
        .wait = terminal_wait,
        .now_ms = terminal_now_ms,
        .present = terminal_present,
        .close = terminal_close,
    };
    return true;
}
