// Variations: what another player's machine may do otherwise. Each is a whole number in the
// environment, named DOUBLETAKE_ and then as below. docs/hosting.md gives their values.
#ifndef VARY_H
#define VARY_H

#include "shim.h"

#include <pthread.h>

typedef enum {
    VARY_TIES,      // sort.c
    VARY_LISTING,   // listing.c and walk.c
    VARY_PID,       // identity.c
    VARY_BYTES,     // chance.c
    VARY_RAND,      // rand.c
    VARY_ROUNDING,  // float.c
    VARY_DENORMALS, // float.c
    VARY_CORES,     // cores.c
    VARY_FIRST,     // turns.c
    VARY_STACK,     // stack.c
    VARY_READING,   // pace.c
    VARIATION_COUNT
} variation_t;

enum {
    UNVARIED = -1
};

// Where the exported function that uses this was called from.
#define CALLER __builtin_return_address(0)

// On 64 bits, glibc's functions for large files are the plain ones under a second name.
#ifdef __LP64__
#define ALSO_AS(name, function) __asm__(".globl " #name "\n.set " #name ", " #function)
#else
#define ALSO_AS(name, function) _Static_assert(true, "the large-file call is not varied")
#endif

// ---- vary.c ------------------------------------------------------------------------------------

int64_t setting_of(variation_t kind); // for the process as a whole
bool is_games(const void *site);      // not ZeroMQ's or an allocator's. NULL, for unknown, is

// The gate. Every call that may be varied asks here, and is left alone if the answer is UNVARIED.
int64_t variation(variation_t kind, const void *site);

void begin_step(void); // the game is about to get its next input

// SplitMix64, whose every output can be had without those before it.
uint64_t random_word(uint64_t seed, uint64_t index);

// ---- sites.c -----------------------------------------------------------------------------------

bool is_spared(const void *site); // while the harness seeks the one call that matters

// ---- census.c ----------------------------------------------------------------------------------

void count_thread(const void *site, void *argument); // one that is about to be started from there

// ---- The variations, as other files need them --------------------------------------------------

// Reverses the items for an odd seed, and shuffles them for an even one.
void reorder(void *items, size_t count, size_t size, int64_t seed);

void restart_bytes(void);
void restart_rand(void);

int64_t reading_time(const void *site); // what it takes to read a clock there, or 0 for no time
int64_t paced_time(int64_t reading);    // since the first call, in a game that is not hosted
int64_t paced_time_as_last_read(void);
void restart_pace(void);

void note_stack(size_t size); // of this thread, which has just begun
void stack_is_due(void);
int fill_stack(int result); // below the caller, if that is due. A tail call reaches the most

void after_waking_others(const void *site);
void after_being_woken(const void *site, pthread_mutex_t *held); // which may be NULL
int threads_giving_way(void);

#endif
