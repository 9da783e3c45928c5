#include "entropy.h"

#include "../base/random.h"
#include "../state/seed.h"
#include "../state/settings.h"
#include "variation.h"

#include <stdint.h>
#include <string.h>

static _Atomic uint64_t draws;

void restart_entropy(void) {
    if (setting_of(VARY_BYTES) == 0)
        draws = 0;
}

bool owns_entropy(const void *site) {
    return hosted() || variation(VARY_BYTES, site) != UNVARIED;
}

static uint64_t next_entropy(const void *site) {
    uint64_t word = seeded_word(DRAW_ENTROPY + draws++);
    int64_t seed = variation(VARY_BYTES, site);
    return seed == UNVARIED ? word : random_word(word, (uint64_t)seed);
}

void fill_with_entropy(void *bytes, size_t size, const void *site) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = next_entropy(site);
        memcpy((char *)bytes + at, &word, size - at < sizeof word ? size - at : sizeof word);
    }
}
