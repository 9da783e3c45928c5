// Every way to read a clock. sched/clocks.h decides what it shows.
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../sched/clocks.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"
#include "../vary/clock_speed.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static int get_time(clockid_t clock, struct timespec *time, const void *site) {
    if (!owns_clock(clock, site))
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
    if (wanted && owns_clock(CLOCK_REALTIME, CALLER))
        *wanted = timeval_of(read_clock(CLOCK_REALTIME, CALLER));
    return result;
}

EXPORT time_t time(time_t *timer) {
    if (!owns_clock(CLOCK_REALTIME, CALLER))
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
    if (!owns_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER))
        return NEXT(clock)();
    return read_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER) / (SECOND / CLOCKS_PER_SEC);
}

EXPORT clock_t times(struct tms *buffer) {
    if (!owns_clock(CLOCK_MONOTONIC, CALLER))
        return NEXT(times)(buffer);
    int64_t tick = SECOND / NEXT(sysconf)(_SC_CLK_TCK);
    if (buffer)
        *buffer =
            (struct tms){.tms_utime = (hosted() ? clock_now() : paced_time_as_last_read()) / tick};
    return read_clock(CLOCK_MONOTONIC, CALLER) / tick;
}

EXPORT int getrusage(__rusage_who_t who, struct rusage *usage) {
    int result = NEXT(getrusage)(who, usage);
    if (result == 0 && who != RUSAGE_CHILDREN && owns_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER)) {
        usage->ru_utime = timeval_of(read_clock(CLOCK_PROCESS_CPUTIME_ID, CALLER));
        usage->ru_stime = (struct timeval){0};
    }
    return result;
}
