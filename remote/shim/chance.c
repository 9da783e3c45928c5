// The system's random bytes. A hosted game's come from its seed, and any game's may be varied.
#include "vary.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static _Atomic uint64_t draws;

uint64_t seeded(uint64_t draw) {
    return random_word(random_word(settings()->seed, 0), draw + 1);
}

void restart_bytes(void) {
    if (setting_of(VARY_BYTES) == 0)
        draws = 0;
}

bool owns_entropy(const void *site) {
    return hosted() || variation(VARY_BYTES, site) != UNVARIED;
}

static uint64_t next_entropy(const void *site) {
    uint64_t word = seeded(DRAW_ENTROPY + draws++);
    int64_t seed = variation(VARY_BYTES, site);
    return seed == UNVARIED ? word : random_word(word, (uint64_t)seed);
}

void fill_with_entropy(void *bytes, size_t size, const void *site) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = next_entropy(site);
        memcpy((char *)bytes + at, &word, size - at < sizeof word ? size - at : sizeof word);
    }
}

EXPORT ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    if (!owns_entropy(CALLER))
        return NEXT(getrandom)(buffer, length, flags);
    fill_with_entropy(buffer, length, CALLER);
    return (ssize_t)length;
}

EXPORT int getentropy(void *buffer, size_t length) {
    if (!owns_entropy(CALLER))
        return NEXT(getentropy)(buffer, length);
    fill_with_entropy(buffer, length, CALLER);
    return 0;
}

// Before 2.36, glibc leaves these to libbsd.
// NOLINTBEGIN(readability-redundant-declaration)
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t upper_bound);
void arc4random_buf(void *buf, size_t size);
// NOLINTEND(readability-redundant-declaration)

EXPORT uint32_t arc4random(void) {
    return owns_entropy(CALLER) ? (uint32_t)next_entropy(CALLER) : NEXT(arc4random)();
}

EXPORT uint32_t arc4random_uniform(uint32_t upper_bound) {
    if (!owns_entropy(CALLER))
        return NEXT(arc4random_uniform)(upper_bound);
    return upper_bound ? (uint32_t)(next_entropy(CALLER) % upper_bound) : 0;
}

EXPORT void arc4random_buf(void *buf, size_t size) {
    if (owns_entropy(CALLER))
        fill_with_entropy(buf, size, CALLER);
    else
        NEXT(arc4random_buf)(buf, size);
}

// C++'s std::random_device::_M_getval, which would ask the processor itself.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
    unsigned (*next)(void *) = owns_entropy(CALLER) ? NULL : NEXT(_ZNSt13random_device9_M_getvalEv);
    if (next)
        return next(device);
    // Also for a libstdc++ that was loaded privately, where we cannot find it.
    unsigned value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : 0;
}
