// The shim's one random number generator. It has no state, so threads need no lock.
#ifndef SHIM_BASE_RANDOM_H
#define SHIM_BASE_RANDOM_H

#include <stdint.h>

// Output number `index` of SplitMix64, which can be computed without those before it.
uint64_t random_word(uint64_t seed, uint64_t index);

#endif
