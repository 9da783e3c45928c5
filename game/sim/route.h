// A way through the forest: a stack of directions, with the next step on top.
#ifndef COMEDOWN_SIM_ROUTE_H
#define COMEDOWN_SIM_ROUTE_H

#include "sim/point.h"

enum {
    ROUTE_WORDS = 3,
    ROUTE_STEP_BITS = 3,
    ROUTE_WORD_STEPS = 21,
    ROUTE_CAPACITY = ROUTE_WORDS * ROUTE_WORD_STEPS,
};

// Bits beyond `length` are zero, so equal routes have equal words.
typedef struct {
    uint64_t words[ROUTE_WORDS];
    uint32_t length;
} route_t;

static inline uint32_t route_shift(uint32_t slot) {
    return slot % ROUTE_WORD_STEPS * ROUTE_STEP_BITS;
}

// The step that comes after `skipped` others.
static inline direction_t route_peek(const route_t *route, uint32_t skipped) {
    uint32_t slot = route->length - 1 - skipped;
    return (direction_t)(route->words[slot / ROUTE_WORD_STEPS] >> route_shift(slot) & 7);
}

// Puts a step before all the others.
static inline void route_push(route_t *route, direction_t direction) {
    uint32_t slot = route->length++;
    route->words[slot / ROUTE_WORD_STEPS] |= (uint64_t)direction << route_shift(slot);
}

static inline void route_pop(route_t *route) {
    uint32_t slot = --route->length;
    route->words[slot / ROUTE_WORD_STEPS] &= ~(UINT64_C(7) << route_shift(slot));
}

#endif
