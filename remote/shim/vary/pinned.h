// Keeps Lua's state at one address under every heap setting. Lua seeds math.random and the order of
// `pairs` from that address, and a hosted game must repeat whatever else is varied.
//
// Lua is often linked statically, so the state is known by how it is allocated: early, by realloc
// from NULL, and with an odd size of about 1,500 bytes. Any other block that fits this description
// is pinned too, which only means that its address is not varied.
#ifndef SHIM_VARY_PINNED_H
#define SHIM_VARY_PINNED_H

#include <stddef.h>

void *take_pinned(size_t size);        // for realloc from NULL. NULL if any address will do
size_t pinned_size(const void *block); // 0 if the block is not pinned

#endif
