#include "unseeded.h"

#include "../base/random.h"
#include "variation.h"

static _Atomic uint64_t draws;

uint64_t next_unseeded(int64_t setting) {
    return random_word((uint64_t)setting, ++draws);
}

void restart_unseeded(void) {
    if (setting_of(VARY_RAND) == 0)
        draws = 0;
}
