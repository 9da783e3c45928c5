// Virtual time: the nanoseconds since a hosted game started. It moves only when the shim moves it.
#ifndef SHIM_STATE_VIRTUAL_TIME_H
#define SHIM_STATE_VIRTUAL_TIME_H

#include <stdbool.h>
#include <stdint.h>

int64_t clock_now(void);
int64_t clock_after(int64_t span); // NEVER stays NEVER

// For a wait, which moves the time to `to`, but never backwards.
void clock_advance(int64_t to);

// For a reading of a clock, which takes at least `cost`. Returns whether the game is spinning on
// the clock, in which case the time moves faster so that its loop comes to an end.
bool clock_advance_by_reading(int64_t cost);

// The timekeeper is the thread that moves virtual time. It is the one that last waited for input,
// and until then the main thread.
bool is_timekeeper(void);
void become_timekeeper(void);

#endif
