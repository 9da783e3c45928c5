// The clocks. A hosted game's are all virtual. Any other keeps the real ones, unless its calendar
// is moved or their pace is varied.
#include "vary.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <threads.h>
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
static int64_t creep(int64_t reading) {
    if (!keeps_time())
        return now;
    bool spins = ++reads_since_wait >= SPIN_READS;
    now += later(reading, spins ? MILLISECOND : MICROSECOND);
    if (spins)
        timers_fire();
    return now;
}

static bool is_calendar(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

int64_t real_time(clockid_t clock) {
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

static bool counts_work(clockid_t clock) {
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

static int64_t shift_of(clockid_t clock, const void *site) {
    return is_calendar(clock) && calendar_shift && !is_spared(site) ? calendar_shift : 0;
}

static int64_t origin_of(clockid_t clock, const void *site) {
    if (!is_calendar(clock))
        return counts_work(clock) ? 0 : UPTIME;
    if (shift_of(clock, site))
        return calendar_shift;
    return FIRST_START + (int64_t)(seeded(DRAW_START_TIME) % START_SPREAD);
}

// Near the real clock, for the calls that take a deadline unseen; and on a whole second, so that
// the fractions repeat.
static int64_t paced_origin_of(clockid_t clock) {
    static _Atomic int64_t origins[CLOCK_TAI + 1];
    if (counts_work(clock))
        return 0;
    if (!origins[clock])
        origins[clock] = (real_time(clock) / SECOND + 1) * SECOND;
    return origins[clock];
}

static bool is_paced(clockid_t clock, const void *site) {
    return setting_of(VARY_READING) != UNVARIED && clock >= 0 && clock <= CLOCK_TAI &&
           is_games(site);
}

static bool is_ours(clockid_t clock, const void *site) {
    return hosted() || (calendar_shift && is_calendar(clock)) || is_paced(clock, site);
}

static int64_t read_clock(clockid_t clock, const void *site) {
    if (hosted())
        return origin_of(clock, site) + creep(reading_time(site));
    if (is_paced(clock, site))
        return paced_origin_of(clock) + shift_of(clock, site) + paced_time(reading_time(site));
    return real_time(clock) + shift_of(clock, site);
}

int64_t clock_moment(clockid_t clock, const struct timespec *at) {
    int64_t shown = span_of(at);
    return shown == NEVER ? NEVER : shown - origin_of(clock, NULL);
}

// ---- Reading -----------------------------------------------------------------------------------

static int get_time(clockid_t clock, struct timespec *time, const void *site) {
    if (!is_ours(clock, site))
        return NEXT(clock_gettime)(clock, time);
    *time = timespec_of(read_clock(clock, site));
    return 0;
}

EXPORT int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    return get_time(clock_id, tp, CALLER);
}

EXPORT int gettimeofday(struct timeval *restrict tv, void *restrict tz) {
    int result = NEXT(gettimeofday)(tv, tz);
    struct timeval *volatile wanted = tv; // it may be NULL, whatever the header says
    if (wanted && is_ours(CLOCK_REALTIME, CALLER))
        *wanted = timeval_of(read_clock(CLOCK_REALTIME, CALLER));
    return result;
}

EXPORT time_t time(time_t *timer) {
    if (!is_ours(CLOCK_REALTIME, CALLER))
        return NEXT(time)(timer);
    time_t seconds = read_clock(CLOCK_REALTIME, CALLER) / SECOND;
    if (timer)
        *timer = seconds;
    return seconds;
}

EXPORT int timespec_get(struct timespec *ts, int base) {
    return base == TIME_UTC && get_time(CLOCK_REALTIME, ts, CALLER) == 0 ? base : 0;
}

EXPORT int ftime(struct timeb *timebuf) {
    struct timespec time = {0};
    int result = get_time(CLOCK_REALTIME, &time, CALLER);
    *timebuf = (struct timeb){.time = time.tv_sec, .millitm = time.tv_nsec / MILLISECOND};
    return result;
}

EXPORT clock_t clock(void) {
    if (!is_ours(CLOCK_PROCESS_CPUTIME_ID, CALLER))
        return NEXT(clock)();
    return read_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER) / (SECOND / CLOCKS_PER_SEC);
}

EXPORT clock_t times(struct tms *buffer) {
    if (!is_ours(CLOCK_MONOTONIC, CALLER))
        return NEXT(times)(buffer);
    int64_t tick = SECOND / sysconf(_SC_CLK_TCK);
    if (buffer)
        *buffer = (struct tms){.tms_utime = (hosted() ? now : paced_time_as_last_read()) / tick};
    return read_clock(CLOCK_MONOTONIC, CALLER) / tick;
}

EXPORT int getrusage(__rusage_who_t who, struct rusage *usage) {
    int result = NEXT(getrusage)(who, usage);
    if (result == 0 && who != RUSAGE_CHILDREN && is_ours(CLOCK_PROCESS_CPUTIME_ID, CALLER)) {
        usage->ru_utime = timeval_of(read_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER));
        usage->ru_stime = (struct timeval){0};
    }
    return result;
}

// ---- Deadlines: the game names a time on its clock, and the kernel waits for one on its own ----

// How far the game's clock is ahead of the kernel's.
static int64_t lead_of(clockid_t clock, const void *site) {
    if (hosted())
        return origin_of(clock, site) + now - real_time(clock);
    if (!is_paced(clock, site))
        return shift_of(clock, site);
    return paced_origin_of(clock) + shift_of(clock, site) + paced_time_as_last_read() -
           real_time(clock);
}

struct timespec real_deadline(clockid_t clock, const struct timespec *at, const void *site) {
    int64_t shown = span_of(at);
    if (!is_ours(clock, site) || shown == NEVER)
        return *at;
    return timespec_of(later(0, shown - lead_of(clock, site)));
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
