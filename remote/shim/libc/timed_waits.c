// Waits for another thread that have a deadline. The game names a time on its own clock, and the
// kernel waits for one on the real clock.
#include "../base/macros.h"
#include "../base/next.h"
#include "../sched/clocks.h"
#include "../sched/thread_order.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>
#include <time.h>

// A wait that ran out has taken that long in virtual time too.
static int note_timeout(bool ran_out, int result, clockid_t clock, const struct timespec *at) {
    if (ran_out && hosted() && is_timekeeper())
        clock_advance(virtual_time_of(clock, at));
    return result;
}

// No call tells which clock a condition variable uses. But a date is over 50 years after 1970, and
// no uptime comes near 20 years.
static clockid_t clock_of_deadline(const struct timespec *at) {
    return at->tv_sec > (time_t)20 * 365 * 86400 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                                  const struct timespec *restrict abstime) {
    clockid_t clock = clock_of_deadline(abstime);
    struct timespec real = real_deadline(clock, abstime, CALLER);
    int result = NEXT(pthread_cond_timedwait)(cond, mutex, &real);
    if (result == 0)
        after_being_woken(CALLER, mutex);
    return note_timeout(result == ETIMEDOUT, result, clock, abstime);
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                                  clockid_t clock_id, const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(clock_id, abstime, CALLER);
    int result = NEXT(pthread_cond_clockwait)(cond, mutex, clock_id, &real);
    if (result == 0)
        after_being_woken(CALLER, mutex);
    return note_timeout(result == ETIMEDOUT, result, clock_id, abstime);
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *restrict mutex,
                                   const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(CLOCK_REALTIME, abstime, CALLER);
    int result = NEXT(pthread_mutex_timedlock)(mutex, &real);
    return note_timeout(result == ETIMEDOUT, result, CLOCK_REALTIME, abstime);
}

EXPORT int sem_timedwait(sem_t *restrict sem, const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(CLOCK_REALTIME, abstime, CALLER);
    int result = NEXT(sem_timedwait)(sem, &real);
    return note_timeout(result && errno == ETIMEDOUT, result, CLOCK_REALTIME, abstime);
}

EXPORT int sem_clockwait(sem_t *restrict sem, clockid_t clock,
                         const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(clock, abstime, CALLER);
    int result = NEXT(sem_clockwait)(sem, clock, &real);
    return note_timeout(result && errno == ETIMEDOUT, result, clock, abstime);
}

EXPORT int cnd_timedwait(cnd_t *restrict cond, mtx_t *restrict mutex,
                         const struct timespec *restrict time_point) {
    struct timespec real = real_deadline(CLOCK_REALTIME, time_point, CALLER);
    int result = NEXT(cnd_timedwait)(cond, mutex, &real);
    return note_timeout(result == thrd_timedout, result, CLOCK_REALTIME, time_point);
}
