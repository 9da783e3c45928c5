// Every way to sleep. In a hosted game they take no real time.
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../sched/clocks.h"
#include "../sched/signals.h"
#include "../sched/timers.h"
#include "../sched/wait.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"

#include <errno.h>
#include <signal.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static int sleep_for(int64_t span, struct timespec *remaining) {
    int64_t until = clock_after(span);
    int result = wait_for(&(wait_t){.timeout = span});
    if (result < 0 && remaining)
        *remaining = timespec_of(max64(0, until - clock_now()));
    return result;
}

EXPORT int nanosleep(const struct timespec *requested_time, struct timespec *remaining) {
    if (!hosted())
        return NEXT(nanosleep)(requested_time, remaining);
    if (requested_time->tv_sec < 0 || (uint64_t)requested_time->tv_nsec >= SECOND)
        return fail_with(EINVAL);
    return sleep_for(span_of(requested_time), remaining);
}

EXPORT int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *req,
                           struct timespec *rem) {
    bool absolute = flags & TIMER_ABSTIME;
    if (!hosted()) {
        struct timespec real = absolute ? real_deadline(clock_id, req, CALLER) : *req;
        return NEXT(clock_nanosleep)(clock_id, flags, &real, rem);
    }
    if (!absolute)
        return nanosleep(req, rem) < 0 ? errno : 0;
    int64_t until = virtual_time_of(clock_id, req);
    return sleep_for(until == NEVER ? NEVER : max64(0, until - clock_now()), NULL) < 0 ? EINTR : 0;
}

EXPORT int thrd_sleep(const struct timespec *time_point, struct timespec *remaining) {
    return hosted() ? nanosleep(time_point, remaining) : NEXT(thrd_sleep)(time_point, remaining);
}

EXPORT int usleep(useconds_t useconds) {
    return hosted() ? sleep_for(useconds * MICROSECOND, NULL) : NEXT(usleep)(useconds);
}

EXPORT unsigned sleep(unsigned seconds) {
    if (!hosted())
        return NEXT(sleep)(seconds);
    struct timespec remaining = {0};
    sleep_for(seconds * SECOND, &remaining);
    return (unsigned)remaining.tv_sec;
}

EXPORT int pause(void) {
    return hosted() ? sleep_for(NEVER, NULL) : NEXT(pause)();
}

// The signal may be pending already, or come from a child. Only a timer's is ours to bring about.
EXPORT int sigsuspend(const sigset_t *set) {
    sigset_t copy;
    set = blockable_signals(set, &copy);
    sigset_t before;
    while (hosted() && is_timekeeper() && timers_next() != NEVER) {
        sigset_t pending;
        sigpending(&pending);
        for (int signal = 1; signal < NSIG; signal++)
            if (sigismember(&pending, signal) == 1 && effect_of_signal(signal, set))
                return NEXT(sigsuspend)(set);
        change_signal_mask(SIG_SETMASK, set, &before);
        int result = sleep_for(timers_next() - clock_now(), NULL);
        change_signal_mask(SIG_SETMASK, &before, NULL);
        if (result < 0)
            return fail_with(EINTR);
    }
    return NEXT(sigsuspend)(set);
}
