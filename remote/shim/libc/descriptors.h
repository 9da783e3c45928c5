// What the hooks for reading and polling need to know about a descriptor.
#ifndef SHIM_LIBC_DESCRIPTORS_H
#define SHIM_LIBC_DESCRIPTORS_H

typedef enum {
    SOURCE_OTHER,
    SOURCE_TERMINAL, // the player's
    SOURCE_ENTROPY   // /dev/random or /dev/urandom
} source_t;

source_t source_of(int descriptor);

// The `ask` of a wait_t that waits for one descriptor, to which its context points.
int ask_readable(void *descriptor, int timeout_ms);

#endif
