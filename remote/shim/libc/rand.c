// What rand, random and drand48 give until the game seeds them. Each C library has its own numbers.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/unseeded.h"
#include "../vary/variation.h"

#include <stdlib.h>

static bool rand_is_seeded, rand48_is_seeded;
static bool has_own_state; // by initstate or setstate

// Bits to put in place of glibc's, or `usual`. glibc's are drawn in any case, so that a call that
// is not varied gets what it would have got.
static uint64_t draw(uint64_t usual, int bits, bool seeded, const void *site) {
    int64_t seed = seeded ? UNVARIED : variation(VARY_RAND, site);
    return seed == UNVARIED ? usual : next_unseeded(seed) >> (64 - bits);
}

EXPORT int rand(void) {
    return (int)draw((uint64_t)NEXT(rand)(), 31, rand_is_seeded || has_own_state, CALLER);
}

EXPORT long random(void) {
    return (long)draw((uint64_t)NEXT(random)(), 31, rand_is_seeded || has_own_state, CALLER);
}

EXPORT long lrand48(void) {
    return (long)draw((uint64_t)NEXT(lrand48)(), 31, rand48_is_seeded, CALLER);
}

EXPORT long mrand48(void) {
    return (int32_t)draw((uint64_t)NEXT(mrand48)(), 32, rand48_is_seeded, CALLER);
}

EXPORT double drand48(void) {
    uint64_t usual = (uint64_t)(NEXT(drand48)() * 0x1p48);
    return (double)draw(usual, 48, rand48_is_seeded, CALLER) * 0x1p-48;
}

// ---- Seeding -----------------------------------------------------------------------------------

EXPORT void srand(unsigned seed) {
    rand_is_seeded |= !has_own_state;
    NEXT(srand)(seed);
}

EXPORT void srandom(unsigned seed) {
    rand_is_seeded |= !has_own_state;
    NEXT(srandom)(seed);
}

// A library may borrow the generator and give it back, as libdoubletake does.
static char *note_state(char *old, const char *new) {
    static const char *first;
    first = first ? first : old;
    has_own_state = new != first;
    return old;
}

EXPORT char *initstate(unsigned seed, char *statebuf, size_t statelen) {
    return note_state(NEXT(initstate)(seed, statebuf, statelen), statebuf);
}

EXPORT char *setstate(char *statebuf) {
    return note_state(NEXT(setstate)(statebuf), statebuf);
}

EXPORT void srand48(long seedval) {
    rand48_is_seeded = true;
    NEXT(srand48)(seedval);
}

EXPORT unsigned short *seed48(unsigned short seed16v[3]) {
    rand48_is_seeded = true;
    return NEXT(seed48)(seed16v);
}

EXPORT void lcong48(unsigned short param[7]) {
    rand48_is_seeded = true;
    NEXT(lcong48)(param);
}
