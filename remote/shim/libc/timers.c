// Every way to set an alarm or a timer. A hosted game's are those of sched/timers.h.
#include "../sched/timers.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../sched/clocks.h"
#include "../sched/new_threads.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

// ---- alarm and setitimer -----------------------------------------------------------------------

EXPORT int getitimer(__itimer_which_t which, struct itimerval *value) {
    if (!hosted() || which != ITIMER_REAL)
        return NEXT(getitimer)(which, value);
    value->it_interval = timeval_of(alarm_timer()->interval);
    value->it_value = timeval_of(time_left(alarm_timer()));
    return 0;
}

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *restrict new,
                     struct itimerval *restrict old) {
    if (!hosted() || which != ITIMER_REAL)
        return NEXT(setitimer)(which, new, old);
    struct itimerval wanted = new ? *new : (struct itimerval){0};
    if (old)
        getitimer(which, old);
    arm_timer(alarm_timer(), span_of_timeval(&wanted.it_value),
              span_of_timeval(&wanted.it_interval));
    return 0;
}

EXPORT unsigned alarm(unsigned seconds) {
    if (!hosted())
        return NEXT(alarm)(seconds);
    int64_t left = time_left(alarm_timer());
    arm_timer(alarm_timer(), seconds * SECOND, 0);
    return left ? (unsigned)max64(1, (left + SECOND / 2) / SECOND) : 0;
}

EXPORT useconds_t ualarm(useconds_t value, useconds_t interval) {
    if (!hosted())
        return NEXT(ualarm)(value, interval);
    int64_t left = time_left(alarm_timer());
    arm_timer(alarm_timer(), value * MICROSECOND, interval * MICROSECOND);
    return (useconds_t)(left / MICROSECOND);
}

// ---- timer_create and timerfd_create -----------------------------------------------------------

static int get_timer(const game_timer_t *timer, struct itimerspec *value) {
    *value = (struct itimerspec){timespec_of(timer->interval), timespec_of(time_left(timer))};
    return 0;
}

static int set_timer(game_timer_t *timer, bool absolute, struct itimerspec value,
                     struct itimerspec *old) {
    if (old)
        get_timer(timer, old);
    int64_t first = span_of(&value.it_value);
    if (absolute && first && first != NEVER)
        first = max64(1, virtual_time_of(timer->clock, &value.it_value) - clock_now());
    arm_timer(timer, first, span_of(&value.it_interval));
    return 0;
}

EXPORT int timer_create(clockid_t clock_id, struct sigevent *restrict evp,
                        timer_t *restrict timerid) {
    if (!hosted() || (evp && evp->sigev_notify != SIGEV_SIGNAL))
        return create_real_timer(clock_id, evp, timerid);
    *timerid = add_timer((game_timer_t){.clock = clock_id,
                                        .signal = evp ? evp->sigev_signo : SIGALRM,
                                        .value = evp ? evp->sigev_value : (union sigval){0}});
    return *timerid ? 0 : fail_with(EAGAIN);
}

EXPORT int timer_settime(timer_t timerid, int flags, const struct itimerspec *restrict value,
                         struct itimerspec *restrict ovalue) {
    if (!is_virtual_timer(timerid))
        return NEXT(timer_settime)(timerid, flags, value, ovalue);
    return set_timer(timerid, flags & TIMER_ABSTIME, *value, ovalue);
}

EXPORT int timer_gettime(timer_t timerid, struct itimerspec *value) {
    return is_virtual_timer(timerid) ? get_timer(timerid, value)
                                     : NEXT(timer_gettime)(timerid, value);
}

EXPORT int timer_getoverrun(timer_t timerid) {
    return is_virtual_timer(timerid) ? 0 : NEXT(timer_getoverrun)(timerid);
}

EXPORT int timer_delete(timer_t timerid) {
    if (!is_virtual_timer(timerid))
        return NEXT(timer_delete)(timerid);
    remove_timer(timerid);
    return 0;
}

EXPORT int timerfd_create(clockid_t clock_id, int flags) {
    if (!hosted())
        return NEXT(timerfd_create)(clock_id, flags);
    int descriptor = eventfd(0, flags);
    if (descriptor < 0 || add_timer((game_timer_t){.clock = clock_id, .descriptor = descriptor}))
        return descriptor;
    real_close(descriptor);
    return fail_with(EMFILE);
}

EXPORT int timerfd_settime(int ufd, int flags, const struct itimerspec *utmr,
                           struct itimerspec *otmr) {
    game_timer_t *timer = timer_behind(ufd);
    if (!timer)
        return NEXT(timerfd_settime)(ufd, flags, utmr, otmr);
    return set_timer(timer, flags & TFD_TIMER_ABSTIME, *utmr, otmr);
}

EXPORT int timerfd_gettime(int ufd, struct itimerspec *otmr) {
    game_timer_t *timer = timer_behind(ufd);
    return timer ? get_timer(timer, otmr) : NEXT(timerfd_gettime)(ufd, otmr);
}
