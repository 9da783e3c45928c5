// The hashes of one row of the terminal. They are worked out only when that row changes.
#ifndef ROW_H
#define ROW_H

#include "emulator.h"

enum {
    LAST_CODE_POINT = 0x10ffff
};

struct row_summary {
    uint64_t text, colours;
    uint64_t layout; // without numbers and words, which are mostly counters and messages
    uint64_t topic;  // its first word, or 0
};

row_summary_t summarise_row(const cell_t *cells, int width);

// Adds one word to a hash. Corpora store the scenes that are made with it, so it must stay as it
// is. The factor is 2^64 divided by the golden ratio, as in Fibonacci hashing.
static inline uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) + 1;
}

static inline bool is_letter(uint32_t glyph) {
    return (glyph | 0x20) - 'a' < 26;
}

static inline bool is_digit(uint32_t glyph) {
    return glyph - '0' < 10;
}

#endif
