// The system's random bytes. A hosted game's come from its seed, and any game's may be varied.
#ifndef SHIM_VARY_ENTROPY_H
#define SHIM_VARY_ENTROPY_H

#include <stdbool.h>
#include <stddef.h>

// Whether the shim, and not the kernel, gives random bytes to the code at `site`.
bool owns_entropy(const void *site);

void fill_with_entropy(void *bytes, size_t size, const void *site);

// With DOUBLETAKE_BYTES=0, every step gets the same bytes.
void restart_entropy(void);

#endif
