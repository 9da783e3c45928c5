// The numbers that stand in for those of rand and its relatives, until the game seeds them.
#ifndef SHIM_VARY_UNSEEDED_H
#define SHIM_VARY_UNSEEDED_H

#include <stdint.h>

uint64_t next_unseeded(int64_t setting);

// With DOUBLETAKE_RAND=0, every step gets the same numbers.
void restart_unseeded(void);

#endif
