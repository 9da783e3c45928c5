// All that a hosted game may take for chance comes from the seed.
#include "shim.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

// SplitMix64, whose every output can be had without those before it.
static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

uint64_t seeded(uint64_t draw) {
    return scramble(scramble(settings()->seed) + (draw + 1) * UINT64_C(0x9E3779B97F4A7C15));
}

static uint64_t next_entropy(void) {
    static _Atomic uint64_t draw = DRAW_ENTROPY;
    return seeded(draw++);
}

void fill_with_entropy(void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = next_entropy();
        memcpy((char *)bytes + at, &word, size - at < sizeof word ? size - at : sizeof word);
    }
}

EXPORT ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    if (!hosted())
        return NEXT(getrandom)(buffer, length, flags);
    fill_with_entropy(buffer, length);
    return (ssize_t)length;
}

EXPORT int getentropy(void *buffer, size_t length) {
    if (!hosted())
        return NEXT(getentropy)(buffer, length);
    fill_with_entropy(buffer, length);
    return 0;
}

// Before 2.36, glibc leaves these to libbsd.
// NOLINTBEGIN(readability-redundant-declaration)
uint32_t arc4random(void);
uint32_t arc4random_uniform(uint32_t upper_bound);
void arc4random_buf(void *buf, size_t size);
// NOLINTEND(readability-redundant-declaration)

EXPORT uint32_t arc4random(void) {
    return hosted() ? (uint32_t)next_entropy() : NEXT(arc4random)();
}

EXPORT uint32_t arc4random_uniform(uint32_t upper_bound) {
    if (!hosted())
        return NEXT(arc4random_uniform)(upper_bound);
    return upper_bound ? (uint32_t)(next_entropy() % upper_bound) : 0;
}

EXPORT void arc4random_buf(void *buf, size_t size) {
    if (hosted())
        fill_with_entropy(buf, size);
    else
        NEXT(arc4random_buf)(buf, size);
}

// C++'s std::random_device::_M_getval, which would ask the processor itself.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
    unsigned (*next)(void *) = hosted() ? NULL : NEXT(_ZNSt13random_device9_M_getvalEv);
    if (next)
        return next(device);
    // Also for a libstdc++ that was loaded privately, where we cannot find it.
    unsigned value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : 0;
}
