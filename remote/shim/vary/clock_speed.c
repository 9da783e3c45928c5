#include "clock_speed.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../channel.h"
#include "variation.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <time.h>

// The most that readings add in one step. A round figure, far more than a frame's budget. Much more
// could trip the timeouts of a correct game.
#define LONGEST_STALL SECOND
// The resolution of most games' clocks, so that two steps never show the same time.
#define BETWEEN_STEPS MILLISECOND

static _Atomic int64_t stalled;
static _Atomic int64_t elapsed, last_real;
static PER_THREAD long known_sleeps = -1;

void restart_clock_speed(void) {
    stalled = 0;
    elapsed += BETWEEN_STEPS;
    last_real = 0;
}

int64_t reading_time(const void *site) {
    int64_t microseconds = variation(VARY_READING, site);
    if (microseconds == UNVARIED || stalled >= LONGEST_STALL)
        return 0;
    int64_t time = min64(microseconds, LONGEST_STALL / MICROSECOND) * MICROSECOND;
    stalled += time;
    return time;
}

// Whether this thread has blocked, in any call, since it last asked.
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
        elapsed += max64(0, real - before);
    return atomic_fetch_add(&elapsed, reading) + reading;
}

int64_t paced_time_as_last_read(void) {
    return elapsed;
}
