// Gives the host a copy of what a game logs. On the terminal, standard error cannot be told from
// the game's drawing; and a game that fills its screen logs its stack traces to a file.
#ifndef SHIM_LIBC_WRITE_H
#define SHIM_LIBC_WRITE_H

void hook_stdio_output(void);

#endif
