// Memory for the shim that moves none of the game's. An ordinary mapping would shift the address of
// every later one, and some games seed themselves from an address.
#ifndef SHIM_BASE_FAR_MEMORY_H
#define SHIM_BASE_FAR_MEMORY_H

#include <stddef.h>

// Maps the file shared, or zeroed private memory if `file` is -1. Returns NULL if that fails.
void *map_far(size_t size, int file);

#endif
