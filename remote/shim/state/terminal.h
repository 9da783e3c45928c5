// The player's terminal, which the host gives to a game that has no window.
#ifndef SHIM_STATE_TERMINAL_H
#define SHIM_STATE_TERMINAL_H

#include <stdbool.h>
#include <sys/types.h>

// Whether the device is that terminal, under its own name or as /dev/tty.
bool is_terminal_device(dev_t device);

// Remembers the descriptor by which the game last reached the terminal.
void note_terminal(int descriptor);

// Returns once the kernel has processed the keys that the host typed, and sent their signals.
void flush_terminal(void);

#endif
