#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <unistd.h>

terminal_t terminal_open(int width, int height) {
    terminal_t terminal;
    struct winsize size = {.ws_col = width, .ws_row = height};
    must(openpty(&terminal.master, &terminal.slave, NULL, NULL, &size), "open a terminal");
    must(fcntl(terminal.master, F_SETFL, O_NONBLOCK), "set up the terminal");

    // Keys that abort, suspend or freeze any program would say nothing about this one.
    struct termios modes;
    must(tcgetattr(terminal.slave, &modes), "set up the terminal");
    modes.c_cc[VQUIT] = modes.c_cc[VSUSP] = modes.c_cc[VSTOP] = _POSIX_VDISABLE;
    modes.c_iflag |= IUTF8;
    must(tcsetattr(terminal.slave, TCSANOW, &modes), "set up the terminal");
    return terminal;
}

// What a game leaves unread for long enough is lost, as on any terminal.
void terminal_type(terminal_t terminal, const char *bytes, size_t size) {
    if (size && write(terminal.master, bytes, size) < 0 && errno != EAGAIN)
        must(-1, "type on the terminal");
}

void terminal_save(terminal_t terminal, terminal_state_t *state) {
    tcgetattr(terminal.slave, &state->modes);
    state->flags = fcntl(terminal.slave, F_GETFL);

    // The only way to see unread input is to take it.
    struct termios raw = state->modes;
    raw.c_lflag &= ~(tcflag_t)ICANON;
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    tcsetattr(terminal.slave, TCSANOW, &raw);
    ssize_t size = read(terminal.slave, state->unread, sizeof state->unread);
    state->unread_size = size > 0 ? (size_t)size : 0;
    terminal_restore(terminal, state);
}

void terminal_restore(terminal_t terminal, const terminal_state_t *state) {
    tcflush(terminal.slave, TCIFLUSH);
    if (state->unread_size) {
        struct termios silent = state->modes;
        silent.c_lflag &= ~(tcflag_t)(ECHO | ECHONL | ISIG);
        tcsetattr(terminal.slave, TCSANOW, &silent);
        terminal_type(terminal, state->unread, state->unread_size);
        poll(&(struct pollfd){terminal.slave, POLLIN, 0}, 1, 0); // waits until it has arrived
    }
    tcsetattr(terminal.slave, TCSANOW, &state->modes);
    fcntl(terminal.slave, F_SETFL, state->flags);
}
