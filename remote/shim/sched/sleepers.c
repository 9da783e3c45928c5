#include "sleepers.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../state/progress.h"
#include "../state/virtual_time.h"
#include "settle.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/single_threaded.h>
#include <time.h>

// The real time by which a sleeper oversleeps before it checks whether all other threads are stuck.
// A round figure, several frames long.
#define GRACE_PERIOD (100 * MILLISECOND)

enum {
    MAX_SLEEPERS = 64, // further ones sleep in real time
    // While another thread computes. They add up to ten seconds, far more than a slow frame takes.
    MAX_GRACE_PERIODS = 100
};

static struct {
    _Atomic int64_t until; // 0 while the slot is free
    sem_t wakeup;
} sleepers[MAX_SLEEPERS];

int64_t sleepers_next(void) {
    int64_t next = NEVER;
    for (int i = 0; i < MAX_SLEEPERS && !__libc_single_threaded; i++)
        if (sleepers[i].until)
            next = min64(next, sleepers[i].until);
    return next;
}

void sleepers_wake(void) {
    for (int i = 0; i < MAX_SLEEPERS && !__libc_single_threaded; i++) {
        int64_t until = sleepers[i].until;
        if (until && until <= clock_now() &&
            atomic_compare_exchange_strong(&sleepers[i].until, &until, NEVER))
            NEXT(sem_post)(&sleepers[i].wakeup);
    }
}

// A slow frame must not wake a sleeper, or the machine's load would move the clock. But a thread
// that spins may be waiting for it, so once all grace periods have run out, none is given again.
static bool may_sleep_on(int *timeouts) {
    static atomic_bool spins;
    if (is_between_steps())
        return true;
    if (++*timeouts == MAX_GRACE_PERIODS)
        spins = true;
    return !spins && count_busy_threads() > 1;
}

static void await_wakeup(sem_t *wakeup, struct timespec limit) {
    for (int timeouts = 0; NEXT(sem_clockwait)(wakeup, CLOCK_MONOTONIC, &limit) < 0;) {
        if (errno == EINTR)
            continue;
        if (!may_sleep_on(&timeouts))
            return;
        NEXT(clock_gettime)(CLOCK_MONOTONIC, &limit);
        limit = timespec_of(span_of(&limit) + GRACE_PERIOD);
    }
}

void sleep_in_other_thread(int64_t until) {
    struct timespec limit = {0};
    NEXT(clock_gettime)(CLOCK_MONOTONIC, &limit);
    limit = timespec_of(span_of(&limit) + max64(0, until - clock_now()) + GRACE_PERIOD);
    for (int i = 0; i < MAX_SLEEPERS; i++) {
        if (atomic_compare_exchange_strong(&sleepers[i].until, &(int64_t){0}, NEVER)) {
            sem_init(&sleepers[i].wakeup, 0, 0);
            sleepers[i].until = until;
            await_wakeup(&sleepers[i].wakeup, limit);
            sleepers[i].until = 0;
            clock_advance(until);
            return;
        }
    }
    NEXT(clock_nanosleep)(CLOCK_MONOTONIC, TIMER_ABSTIME, &limit, NULL);
}
