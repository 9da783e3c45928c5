#include "seed.h"

#include "../base/random.h"
#include "settings.h"

uint64_t seeded_word(uint64_t draw) {
    return random_word(random_word(settings()->seed, 0), draw + 1);
}
