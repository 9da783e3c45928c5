// How fast the clocks run inside a step. With DOUBLETAKE_READING, each reading of a clock takes a
// set time, whatever was computed since the last. A long one imitates a slow machine. So a search
// that stops when its time is up stops at another point, and at the same point in every run.
#ifndef SHIM_VARY_CLOCK_SPEED_H
#define SHIM_VARY_CLOCK_SPEED_H

#include <stdint.h>

// How long a reading at `site` takes, or 0 if it is not varied.
int64_t reading_time(const void *site);

// A game that is not hosted has no virtual time, so its clocks show this "paced" time, which counts
// from the first reading.
int64_t paced_time(int64_t reading);
int64_t paced_time_as_last_read(void);

void restart_clock_speed(void);

#endif
