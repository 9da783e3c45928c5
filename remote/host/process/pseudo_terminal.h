// The pseudo-terminal that is the game's standard input, output and error, on any display.
#ifndef PSEUDO_TERMINAL_H
#define PSEUDO_TERMINAL_H

#include "../support.h"

#include <termios.h>

typedef struct {
    int master, slave;
} pty_t;

typedef struct {
    struct termios modes;
    int flags;
    char unread[4096]; // such as half a line. The kernel holds no more than this
    size_t unread_size;
} pty_state_t;

pty_t pty_open(int width, int height);
void pty_type(pty_t pty, const char *bytes, size_t size);
bool pty_reads_lines(pty_t pty); // it holds input back until Enter

// Only while the game is waiting.
void pty_save(pty_t pty, pty_state_t *state);
void pty_restore(pty_t pty, const pty_state_t *state);

#endif
