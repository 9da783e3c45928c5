#include "random.h"

// The constants are SplitMix64's.
uint64_t random_word(uint64_t seed, uint64_t index) {
    uint64_t word = seed + index * UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}
