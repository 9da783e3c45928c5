// Variations: what another player's machine may do differently. Each is a whole number in an
// environment variable, such as DOUBLETAKE_TIES for VARY_TIES. docs/hosting.md gives the values.
#ifndef SHIM_VARY_VARIATION_H
#define SHIM_VARY_VARIATION_H

#include <stdint.h>

typedef enum {
    VARY_TIES,      // libc/sort.c
    VARY_LISTING,   // libc/listing.c and libc/walk.c
    VARY_PID,       // libc/pid.c
    VARY_BYTES,     // vary/entropy.c
    VARY_RAND,      // libc/rand.c
    VARY_ROUNDING,  // vary/float_modes.c
    VARY_DENORMALS, // vary/float_modes.c
    VARY_CORES,     // libc/cores.c
    VARY_FIRST,     // sched/thread_order.c
    VARY_STACK,     // vary/stack.c
    VARY_READING,   // vary/clock_speed.c
    VARIATION_COUNT
} variation_t;

enum {
    UNVARIED = -1
};

// The variable's value, or UNVARIED if it is not set.
int64_t setting_of(variation_t kind);

// The same for one call. Every hook that may vary a call asks here, and leaves the call alone if
// the answer is UNVARIED. That is also the answer for a site that is excluded, or not the game's.
int64_t variation(variation_t kind, const void *site);

#endif
