// The clocks. A hosted game's are all virtual. Any other keeps the real ones, and only its
// calendar may be moved.
#include "shim.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#define FIRST_START (INT64_C(1577836800) * SECOND) // 2020
#define START_SPREAD (INT64_C(3650) * 86400 * SECOND)
#define UPTIME (1000 * SECOND)
#define LONGEST_SPAN_SECONDS (INT64_C(100) * 365 * 86400)

enum {
    SPIN_READS = 1000 // of a clock, with no wait between them
};

static _Atomic int64_t now;
static int reads_since_wait;

int64_t clock_now(void) {
    return now;
}

void clock_advance(int64_t to) {
    now = later(now, to);
    reads_since_wait = 0;
}

int64_t clock_after(int64_t span) {
    return span == NEVER ? NEVER : now + span;
}

int64_t span_of(const struct timespec *span) {
    if (!span || span->tv_sec > LONGEST_SPAN_SECONDS)
        return NEVER;
    return span->tv_sec * SECOND + span->tv_nsec;
}

int64_t span_of_timeval(const struct timeval *span) {
    return span ? span_of(&(struct timespec){span->tv_sec, span->tv_usec * MICROSECOND}) : NEVER;
}

struct timespec timespec_of(int64_t span) {
    return (struct timespec){span / SECOND, span % SECOND};
}

struct timeval timeval_of(int64_t span) {
    return (struct timeval){span / SECOND, span % SECOND / MICROSECOND};
}

// Time passes while a game computes, and a loop that spins on the clock must come to an end.
static int64_t creep(void) {
    if (!keeps_time())
        return now;
    bool spins = ++reads_since_wait >= SPIN_READS;
    now += spins ? MILLISECOND : MICROSECOND;
    if (spins)
        timers_fire();
    return now;
}

static bool is_calendar(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

static int64_t real_time(clockid_t clock) {
    struct timespec time = {0};
    NEXT(clock_gettime)(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

// What the calendar adds to virtual time in a hosted game, and to the real calendar in any other.
static _Atomic int64_t calendar_shift;

// In a constructor, since mktime allocates, and an allocator may read the clock.
__attribute__((constructor)) static void set_calendar(void) {
    const char *date = getenv("DOUBLETAKE_DATE");
    struct tm start = {.tm_isdst = -1};
    if (date && strptime(date, "%Y-%m-%d %H:%M:%S", &start))
        calendar_shift = mktime(&start) * SECOND - (hosted() ? 0 : real_time(CLOCK_REALTIME));
}

static int64_t origin_of(clockid_t clock) {
    if (!is_calendar(clock))
        return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID ? 0 : UPTIME;
    if (calendar_shift)
        return calendar_shift;
    return FIRST_START + (int64_t)(seeded(DRAW_START_TIME) % START_SPREAD);
}

static bool is_ours(clockid_t clock) {
    return hosted() || (calendar_shift && is_calendar(clock));
}

static int64_t read_clock(clockid_t clock) {
    return hosted() ? origin_of(clock) + creep() : real_time(clock) + calendar_shift;
}

int64_t clock_moment(clockid_t clock, const struct timespec *at) {
    int64_t shown = span_of(at);
    return shown == NEVER ? NEVER : shown - origin_of(clock);
}

// ---- Reading -----------------------------------------------------------------------------------

EXPORT int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (!is_ours(clock_id))
        return NEXT(clock_gettime)(clock_id, tp);
    *tp = timespec_of(read_clock(clock_id));
    return 0;
}

EXPORT int gettimeofday(struct timeval *restrict tv, void *restrict tz) {
    int result = NEXT(gettimeofday)(tv, tz);
    struct timeval *volatile wanted = tv; // it may be NULL, whatever the header says
    if (wanted && is_ours(CLOCK_REALTIME))
        *wanted = timeval_of(read_clock(CLOCK_REALTIME));
    return result;
}

EXPORT time_t time(time_t *timer) {
    if (!is_ours(CLOCK_REALTIME))
        return NEXT(time)(timer);
    time_t seconds = read_clock(CLOCK_REALTIME) / SECOND;
    if (timer)
        *timer = seconds;
    return seconds;
}

EXPORT int timespec_get(struct timespec *ts, int base) {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, ts) == 0 ? base : 0;
}

EXPORT int ftime(struct timeb *timebuf) {
    struct timespec time = {0};
    int result = clock_gettime(CLOCK_REALTIME, &time);
    *timebuf = (struct timeb){.time = time.tv_sec, .millitm = time.tv_nsec / MILLISECOND};
    return result;
}

EXPORT clock_t clock(void) {
    return hosted() ? creep() / (SECOND / CLOCKS_PER_SEC) : NEXT(clock)();
}

EXPORT clock_t times(struct tms *buffer) {
    if (!hosted())
        return NEXT(times)(buffer);
    int64_t tick = SECOND / sysconf(_SC_CLK_TCK);
    if (buffer)
        *buffer = (struct tms){.tms_utime = now / tick};
    return read_clock(CLOCK_MONOTONIC) / tick;
}

// ---- Deadlines: the game names a time on its clock, and the kernel waits for one on its own ----

struct timespec real_deadline(clockid_t clock, const struct timespec *at) {
    int64_t shown = span_of(at);
    if (!is_ours(clock) || shown == NEVER)
        return *at;
    int64_t lead = hosted() ? origin_of(clock) + now - real_time(clock) : calendar_shift;
    return timespec_of(later(0, shown - lead));
}

// A wait that ran out has taken that long in virtual time too.
static int note_timeout(bool ran_out, int result, clockid_t clock, const struct timespec *at) {
    if (ran_out && hosted() && keeps_time())
        clock_advance(clock_moment(clock, at));
    return result;
}

// A condition variable keeps its clock to itself. No uptime comes near a date.
static clockid_t clock_of_deadline(const struct timespec *at) {
    return at->tv_sec > (time_t)20 * 365 * 86400 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                                  const struct timespec *restrict abstime) {
    clockid_t clock = clock_of_deadline(abstime);
    struct timespec real = real_deadline(clock, abstime);
    int result = NEXT(pthread_cond_timedwait)(cond, mutex, &real);
    return note_timeout(result == ETIMEDOUT, result, clock, abstime);
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex,
                                  clockid_t clock_id, const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(clock_id, abstime);
    int result = NEXT(pthread_cond_clockwait)(cond, mutex, clock_id, &real);
    return note_timeout(result == ETIMEDOUT, result, clock_id, abstime);
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *restrict mutex,
                                   const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(CLOCK_REALTIME, abstime);
    int result = NEXT(pthread_mutex_timedlock)(mutex, &real);
    return note_timeout(result == ETIMEDOUT, result, CLOCK_REALTIME, abstime);
}

EXPORT int sem_timedwait(sem_t *restrict sem, const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(CLOCK_REALTIME, abstime);
    int result = NEXT(sem_timedwait)(sem, &real);
    return note_timeout(result && errno == ETIMEDOUT, result, CLOCK_REALTIME, abstime);
}

EXPORT int sem_clockwait(sem_t *restrict sem, clockid_t clock,
                         const struct timespec *restrict abstime) {
    struct timespec real = real_deadline(clock, abstime);
    int result = NEXT(sem_clockwait)(sem, clock, &real);
    return note_timeout(result && errno == ETIMEDOUT, result, clock, abstime);
}
