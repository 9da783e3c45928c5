// What each of the game's clocks shows. A hosted game's all follow virtual time. Any other game
// keeps the real ones, unless its calendar is moved or their speed is varied.
#ifndef SHIM_SCHED_CLOCKS_H
#define SHIM_SCHED_CLOCKS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Whether the shim, and not the kernel, answers when the code at `site` reads this clock.
bool owns_clock(clockid_t clock, const void *site);

// In nanoseconds. A reading takes time itself.
int64_t read_clock(clockid_t clock, const void *site);

// The virtual time at which a hosted game's `clock` will show `at`.
int64_t virtual_time_of(clockid_t clock, const struct timespec *at);

// Converts a time on the clock that the code at `site` sees to one on the kernel's clock.
struct timespec real_deadline(clockid_t clock, const struct timespec *at, const void *site);

#endif
