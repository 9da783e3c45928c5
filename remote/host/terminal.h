// The pseudo-terminal.
#ifndef TERMINAL_H
#define TERMINAL_H

#include "host.h"

#include <termios.h>

typedef struct {
    int master, slave;
} terminal_t;

typedef struct {
    struct termios modes;
    int flags;
    char unread[4096]; // such as half a line. The kernel holds no more than this
    size_t unread_size;
} terminal_state_t;

terminal_t terminal_open(int width, int height);
void terminal_type(terminal_t terminal, const char *bytes, size_t size);

// Only while the game is waiting.
void terminal_save(terminal_t terminal, terminal_state_t *state);
void terminal_restore(terminal_t terminal, const terminal_state_t *state);

#endif
