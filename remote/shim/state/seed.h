// The numbers that a hosted game's seed decides. Each use has its own index.
#ifndef SHIM_STATE_SEED_H
#define SHIM_STATE_SEED_H

#include <stdint.h>

typedef enum {
    DRAW_START_TIME,
    DRAW_PID,
    DRAW_ENTROPY // and every index after it
} draw_t;

uint64_t seeded_word(uint64_t draw);

#endif
