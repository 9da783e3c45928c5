// Alarms and timers, which go off in virtual time.
#include "shim.h"

#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MAX_TIMERS = 64
};

typedef struct {
    bool used;
    clockid_t clock;
    int64_t due, interval; // `due` is 0 while it is not armed
    union sigval value;
    int signal;     // 0 for a timerfd...
    int descriptor; // ...which is an eventfd here, since both are read as a count
} game_timer_t;

static game_timer_t timers[MAX_TIMERS] = {{.used = true, .signal = SIGALRM}};
static game_timer_t *const alarm_clock = &timers[0];
static int timer_count = 1; // none beyond these has been used

int64_t timers_next(void) {
    int64_t next = NEVER;
    for (int i = 0; i < timer_count; i++)
        if (timers[i].due)
            next = earlier(next, timers[i].due);
    return next;
}

disturbance_t disturbance_by(int signal, const sigset_t *blocked) {
    struct sigaction action;
    if (sigismember(blocked, signal) || sigaction(signal, NULL, &action) < 0 ||
        action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL)
        return UNDISTURBED;
    return action.sa_flags & SA_RESTART ? RESTARTED : INTERRUPTED;
}

static disturbance_t fire(game_timer_t *timer) {
    int64_t rounds = timer->interval ? 1 + (clock_now() - timer->due) / timer->interval : 1;
    // Before the handler, which may arm the timer again, or never return.
    timer->due = timer->interval ? timer->due + rounds * timer->interval : 0;
    if (!timer->signal) {
        eventfd_write(timer->descriptor, (eventfd_t)rounds);
        return UNDISTURBED;
    }
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    disturbance_t disturbance = disturbance_by(timer->signal, &blocked);
    NEXT(sigqueue)(real_pid(), timer->signal, timer->value);
    return disturbance;
}

disturbance_t timers_fire(void) {
    disturbance_t worst = UNDISTURBED;
    for (int i = 0; i < timer_count; i++) {
        if (timers[i].due && timers[i].due <= clock_now()) {
            disturbance_t disturbance = fire(&timers[i]);
            worst = later(worst, disturbance);
        }
    }
    return worst;
}

static int64_t time_left(const game_timer_t *timer) {
    return timer->due ? later(MICROSECOND, timer->due - clock_now()) : 0;
}

static void arm(game_timer_t *timer, int64_t first, int64_t interval) {
    timer->due = first ? clock_after(first) : 0;
    timer->interval = interval == NEVER ? 0 : interval;
}

// ---- alarm and setitimer -----------------------------------------------------------------------

EXPORT int getitimer(__itimer_which_t which, struct itimerval *value) {
    if (!hosted() || which != ITIMER_REAL)
        return NEXT(getitimer)(which, value);
    value->it_interval = timeval_of(alarm_clock->interval);
    value->it_value = timeval_of(time_left(alarm_clock));
    return 0;
}

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *restrict new,
                     struct itimerval *restrict old) {
    if (!hosted() || which != ITIMER_REAL)
        return NEXT(setitimer)(which, new, old);
    struct itimerval wanted = new ? *new : (struct itimerval){0};
    if (old)
        getitimer(which, old);
    arm(alarm_clock, span_of_timeval(&wanted.it_value), span_of_timeval(&wanted.it_interval));
    return 0;
}

EXPORT unsigned alarm(unsigned seconds) {
    if (!hosted())
        return NEXT(alarm)(seconds);
    int64_t left = time_left(alarm_clock);
    arm(alarm_clock, seconds * SECOND, 0);
    return left ? (unsigned)later(1, (left + SECOND / 2) / SECOND) : 0;
}

EXPORT useconds_t ualarm(useconds_t value, useconds_t interval) {
    if (!hosted())
        return NEXT(ualarm)(value, interval);
    int64_t left = time_left(alarm_clock);
    arm(alarm_clock, value * MICROSECOND, interval * MICROSECOND);
    return (useconds_t)(left / MICROSECOND);
}

// ---- timer_create and timerfd_create -----------------------------------------------------------

static game_timer_t *add_timer(game_timer_t timer) {
    for (int i = 0; i < MAX_TIMERS; i++) {
        if (!timers[i].used) {
            timers[i] = timer;
            timers[i].used = true;
            timer_count = later(timer_count, i + 1);
            return &timers[i];
        }
    }
    return NULL;
}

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
        first = later(1, clock_moment(timer->clock, &value.it_value) - clock_now());
    arm(timer, first, span_of(&value.it_interval));
    return 0;
}

static bool is_virtual(timer_t id) {
    return (uintptr_t)id - (uintptr_t)timers < sizeof timers;
}

EXPORT int timer_create(clockid_t clock_id, struct sigevent *restrict evp,
                        timer_t *restrict timerid) {
    if (!hosted() || (evp && evp->sigev_notify != SIGEV_SIGNAL))
        return NEXT(timer_create)(clock_id, evp, timerid);
    *timerid = add_timer((game_timer_t){.clock = clock_id,
                                        .signal = evp ? evp->sigev_signo : SIGALRM,
                                        .value = evp ? evp->sigev_value : (union sigval){0}});
    return *timerid ? 0 : fail_with(EAGAIN);
}

EXPORT int timer_settime(timer_t timerid, int flags, const struct itimerspec *restrict value,
                         struct itimerspec *restrict ovalue) {
    if (!is_virtual(timerid))
        return NEXT(timer_settime)(timerid, flags, value, ovalue);
    return set_timer(timerid, flags & TIMER_ABSTIME, *value, ovalue);
}

EXPORT int timer_gettime(timer_t timerid, struct itimerspec *value) {
    return is_virtual(timerid) ? get_timer(timerid, value) : NEXT(timer_gettime)(timerid, value);
}

EXPORT int timer_getoverrun(timer_t timerid) {
    return is_virtual(timerid) ? 0 : NEXT(timer_getoverrun)(timerid);
}

EXPORT int timer_delete(timer_t timerid) {
    if (!is_virtual(timerid))
        return NEXT(timer_delete)(timerid);
    *(game_timer_t *)timerid = (game_timer_t){0};
    return 0;
}

static game_timer_t *timer_behind(int descriptor) {
    for (int i = 0; i < timer_count; i++)
        if (timers[i].used && !timers[i].signal && timers[i].descriptor == descriptor)
            return &timers[i];
    return NULL;
}

bool is_timer(int descriptor) {
    return timer_behind(descriptor) != NULL;
}

void forget_timer(int descriptor) {
    game_timer_t *timer = timer_behind(descriptor);
    if (timer)
        *timer = (game_timer_t){0};
}

EXPORT int timerfd_create(clockid_t clock_id, int flags) {
    if (!hosted())
        return NEXT(timerfd_create)(clock_id, flags);
    int descriptor = eventfd(0, flags);
    if (descriptor < 0 || add_timer((game_timer_t){.clock = clock_id, .descriptor = descriptor}))
        return descriptor;
    close(descriptor);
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
