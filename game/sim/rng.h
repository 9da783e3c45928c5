// The rules' only source of chance: SplitMix64, with a hook that names the site of every draw.
#ifndef COMEDOWN_SIM_RNG_H
#define COMEDOWN_SIM_RNG_H

#include <stdint.h>

typedef struct {
    const char *file;
    int line;
    const char *function;
} rng_site_t;

// Hears of each draw. It is no part of the state, and may be all zero.
typedef struct {
    void (*draw)(void *user, const rng_site_t *site, int64_t value);
    void *user;
} rng_tracer_t;

typedef struct {
    uint64_t state;
    rng_tracer_t tracer;
} rng_t;

#define RNG_SITE __FILE__, __LINE__, __func__

// A uniform integer from low to high, both included.
#define RNG_RANGE(rng, low, high) rng_range_at(rng, low, high, RNG_SITE)

// 64 independent bits, each of them set `chances` times in `out_of`.
#define RNG_BITS(rng, chances, out_of) rng_bits_at(rng, chances, out_of, RNG_SITE)

// Scatters the bits of a number. No two numbers give the same result.
static inline uint64_t rng_scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t rng_next(rng_t *rng) {
    rng->state += UINT64_C(0x9e3779b97f4a7c15);
    return rng_scramble(rng->state);
}

static inline void rng_report(const rng_t *rng, int64_t value, const char *file, int line,
                              const char *function) {
    if (rng->tracer.draw) {
        rng->tracer.draw(rng->tracer.user, &(rng_site_t){file, line, function}, value);
    }
}

static inline int32_t rng_range_at(rng_t *rng, int32_t low, int32_t high, const char *file,
                                   int line, const char *function) {
    // The rules' ranges are so short that scaling 32 bits is off by under one part in a million.
    uint64_t span = (uint64_t)((int64_t)high - low + 1);
    int32_t value = low + (int32_t)(((rng_next(rng) >> 32) * span) >> 32);
    rng_report(rng, value, file, line, function);
    return value;
}

// Compares 64 random fractions with chances / out_of, all at once and one binary digit at a time.
// Each digit decides half of those that are left, so about seven numbers serve all 64.
static inline uint64_t rng_bits_at(rng_t *rng, uint32_t chances, uint32_t out_of, const char *file,
                                   int line, const char *function) {
    uint64_t below = 0;
    for (uint64_t undecided = UINT64_MAX; undecided;) {
        chances *= 2;
        uint64_t digit = chances >= out_of ? UINT64_MAX : 0;
        chances -= out_of & (uint32_t)digit;
        uint64_t differing = undecided & (rng_next(rng) ^ digit);
        below |= differing & digit;
        undecided &= ~differing;
    }
    rng_report(rng, (int64_t)below, file, line, function);
    return below;
}

#endif
