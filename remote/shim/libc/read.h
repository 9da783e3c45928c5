// Every way to read from a descriptor. A read from the player's terminal or from a timer waits in
// virtual time, and one from /dev/urandom gets the shim's bytes.
#ifndef SHIM_LIBC_READ_H
#define SHIM_LIBC_READ_H

void hook_stdio_input(void);

#endif
