// Another order for items whose order C leaves open, such as a folder's entries.
#ifndef SHIM_VARY_REORDER_H
#define SHIM_VARY_REORDER_H

#include <stddef.h>
#include <stdint.h>

// Reverses the items for an odd seed, shuffles them for an even one, and leaves them for UNVARIED.
void reorder(void *items, size_t count, size_t size, int64_t seed);

#endif
