#include "pseudo_terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <unistd.h>

pty_t pty_open(int width, int height) {
    pty_t pty;
    struct winsize size = {.ws_col = width, .ws_row = height};
    must(openpty(&pty.master, &pty.slave, NULL, NULL, &size), "open a terminal");
    must(fcntl(pty.master, F_SETFL, O_NONBLOCK), "set up the terminal");

    // Keys that abort, suspend or freeze any program would say nothing about this one.
    struct termios modes;
    must(tcgetattr(pty.slave, &modes), "set up the terminal");
    modes.c_cc[VQUIT] = modes.c_cc[VSUSP] = modes.c_cc[VSTOP] = _POSIX_VDISABLE;
    modes.c_iflag |= IUTF8;
    must(tcsetattr(pty.slave, TCSANOW, &modes), "set up the terminal");
    return pty;
}

// What a game leaves unread for long enough is lost, as on any terminal.
void pty_type(pty_t pty, const char *bytes, size_t size) {
    if (size && write(pty.master, bytes, size) < 0 && errno != EAGAIN)
        must(-1, "type on the terminal");
}

bool pty_reads_lines(pty_t pty) {
    struct termios modes;
    return tcgetattr(pty.slave, &modes) == 0 && modes.c_lflag & ICANON;
}

void pty_save(pty_t pty, pty_state_t *state) {
    tcgetattr(pty.slave, &state->modes);
    state->flags = fcntl(pty.slave, F_GETFL);

    // The only way to see unread input is to take it.
    struct termios raw = state->modes;
    raw.c_lflag &= ~(tcflag_t)ICANON;
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    tcsetattr(pty.slave, TCSANOW, &raw);
    ssize_t size = read(pty.slave, state->unread, sizeof state->unread);
    state->unread_size = size > 0 ? (size_t)size : 0;
    pty_restore(pty, state);
}

void pty_restore(pty_t pty, const pty_state_t *state) {
    tcflush(pty.slave, TCIFLUSH);
    if (state->unread_size) {
        struct termios silent = state->modes;
        silent.c_lflag &= ~(tcflag_t)(ECHO | ECHONL | ISIG);
        tcsetattr(pty.slave, TCSANOW, &silent);
        pty_type(pty, state->unread, state->unread_size);
        poll(&(struct pollfd){pty.slave, POLLIN, 0}, 1, 0); // waits until it has arrived
    }
    tcsetattr(pty.slave, TCSANOW, &state->modes);
    fcntl(pty.slave, F_SETFL, state->flags);
}
