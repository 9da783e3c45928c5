// How fast the clocks run inside a step: each reading takes a set time, whatever was computed since
// the last. A long one makes a slow machine. So a search that stops when its time is up stops at
// another point, and at the same point in every run.
#include "vary.h"

#include <stdatomic.h>
#include <sys/resource.h>

#define LONGEST_STALL SECOND // in one step. More could run out a correct game's patience
#define BETWEEN_STEPS MILLISECOND

static _Atomic int64_t stalled;
static _Atomic int64_t elapsed, last_real;
static PER_THREAD long known_sleeps = -1;

void restart_pace(void) {
    stalled = 0;
    elapsed += BETWEEN_STEPS;
    last_real = 0;
}

int64_t reading_time(const void *site) {
    int64_t microseconds = variation(VARY_READING, site);
    if (microseconds == UNVARIED || stalled >= LONGEST_STALL)
        return 0;
    int64_t time = earlier(microseconds, LONGEST_STALL / MICROSECOND) * MICROSECOND;
    stalled += time;
    return time;
}

// Since this thread last asked, in whatever call.
static bool has_slept(void) {
    struct rusage usage = {0};
    NEXT(getrusage)(RUSAGE_THREAD, &usage);
    bool slept = known_sleeps >= 0 && usage.ru_nvcsw != known_sleeps;
    known_sleeps = usage.ru_nvcsw;
    return slept;
}

// A wait counts as long as it really was, or a game that sleeps until some time would oversleep.
int64_t paced_time(int64_t reading) {
    int64_t real = real_time(CLOCK_MONOTONIC);
    int64_t before = atomic_exchange(&last_real, real);
    bool slept = has_slept() && before;
    if (slept) // For a game that does not use libdoubletake, the only sign of a new step.
        stalled = 0;
    if (slept || (before && !reading))
        elapsed += later(0, real - before);
    return atomic_fetch_add(&elapsed, reading) + reading;
}

int64_t paced_time_as_last_read(void) {
    return elapsed;
}
