// What is worked out for a row only when it changes, since a key changes few.
#ifndef ROW_H
#define ROW_H

#include "display.h"

enum {
    LAST_CODE_POINT = 0x10ffff
};

struct row_summary {
    uint64_t text, colours;
    uint64_t layout; // without numbers and words, which are mostly counters and messages
    uint64_t topic;  // its first word, or 0
};

row_summary_t summarise_row(const cell_t *cells, int width);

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
