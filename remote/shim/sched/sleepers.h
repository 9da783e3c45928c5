// Sleep for the threads other than the timekeeper. Such a "sleeper" blocks until the timekeeper has
// moved virtual time to the end of its sleep.
#ifndef SHIM_SCHED_SLEEPERS_H
#define SHIM_SCHED_SLEEPERS_H

#include <stdint.h>

// The timekeeper may be waiting for this very thread, so the sleep also ends once that much real
// time has passed, and then moves virtual time itself.
void sleep_in_other_thread(int64_t until);

int64_t sleepers_next(void); // when the next sleep ends, or NEVER
void sleepers_wake(void);    // those whose sleep has ended

#endif
