// Every way to wait for several descriptors. A hosted game waits in virtual time.
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../sched/signals.h"
#include "../sched/wait.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"
#include "descriptors.h"

#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>

static int64_t span_of_ms(int ms) {
    return ms < 0 ? NEVER : ms * MILLISECOND;
}

static int wait_with_mask(const wait_t *wait, const sigset_t *mask) {
    sigset_t before;
    if (mask)
        change_signal_mask(SIG_SETMASK, mask, &before);
    int result = wait_for(wait);
    if (mask)
        change_signal_mask(SIG_SETMASK, &before, NULL);
    return result;
}

// ---- poll --------------------------------------------------------------------------------------

typedef struct {
    struct pollfd *entries;
    nfds_t count;
} poll_call_t;

static int ask_poll(void *context, int timeout_ms) {
    const poll_call_t *call = context;
    return NEXT(poll)(call->entries, call->count, timeout_ms);
}

static int poll_virtually(poll_call_t call, int64_t timeout, const sigset_t *mask) {
    wait_t wait = {call.count ? ask_poll : NULL, &call, .timeout = timeout};
    for (nfds_t i = 0; i < call.count && !wait.for_input; i++)
        wait.for_input =
            call.entries[i].events & POLLIN && source_of(call.entries[i].fd) == SOURCE_TERMINAL;
    return wait_with_mask(&wait, mask);
}

EXPORT int poll(struct pollfd *fds, nfds_t nfds, int timeout) {
    return hosted() ? poll_virtually((poll_call_t){fds, nfds}, span_of_ms(timeout), NULL)
                    : NEXT(poll)(fds, nfds, timeout);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout,
                 const sigset_t *ss) {
    sigset_t copy;
    return hosted() ? poll_virtually((poll_call_t){fds, nfds}, span_of(timeout), ss)
                    : NEXT(ppoll)(fds, nfds, timeout, blockable_signals(ss, &copy));
}

// ---- select ------------------------------------------------------------------------------------

enum {
    SELECT_SETS = 3
};

typedef struct {
    int count;
    fd_set *sets[SELECT_SETS];
    fd_set wanted[SELECT_SETS];
} select_call_t;

// Only the first `count` bits of a set need exist.
static void copy_set(fd_set *to, const fd_set *from, int count) {
    for (int i = 0; to && from && i < (count + NFDBITS - 1) / NFDBITS; i++)
        to->fds_bits[i] = from->fds_bits[i];
}

static int ask_select(void *context, int timeout_ms) {
    select_call_t *call = context;
    for (size_t i = 0; i < SELECT_SETS; i++)
        copy_set(call->sets[i], &call->wanted[i], call->count);
    struct timeval timeout = timeval_of(timeout_ms * MILLISECOND);
    return NEXT(select)(call->count, call->sets[0], call->sets[1], call->sets[2],
                        timeout_ms < 0 ? NULL : &timeout);
}

static int select_virtually(select_call_t *call, int64_t timeout, const sigset_t *mask) {
    call->count = min64(call->count, FD_SETSIZE);
    wait_t wait = {call->count ? ask_select : NULL, call, .timeout = timeout};
    for (size_t i = 0; i < SELECT_SETS; i++)
        copy_set(&call->wanted[i], call->sets[i], call->count);
    for (int i = 0; i < call->count && !wait.for_input; i++)
        wait.for_input = FD_ISSET(i, &call->wanted[0]) && source_of(i) == SOURCE_TERMINAL;
    int result = wait_with_mask(&wait, mask);
    for (size_t i = 0; i < SELECT_SETS && result < 0; i++)
        copy_set(call->sets[i], &call->wanted[i], call->count);
    return result;
}

EXPORT int select(int nfds, fd_set *restrict readfds, fd_set *restrict writefds,
                  fd_set *restrict exceptfds, struct timeval *restrict timeout) {
    if (!hosted())
        return NEXT(select)(nfds, readfds, writefds, exceptfds, timeout);
    int64_t until = clock_after(span_of_timeval(timeout));
    select_call_t call = {nfds, .sets = {readfds, writefds, exceptfds}};
    int result = select_virtually(&call, span_of_timeval(timeout), NULL);
    if (until != NEVER)
        *timeout = timeval_of(max64(0, until - clock_now()));
    return result;
}

EXPORT int pselect(int nfds, fd_set *restrict readfds, fd_set *restrict writefds,
                   fd_set *restrict exceptfds, const struct timespec *restrict timeout,
                   const sigset_t *restrict sigmask) {
    sigset_t copy;
    if (!hosted())
        return NEXT(pselect)(nfds, readfds, writefds, exceptfds, timeout,
                             blockable_signals(sigmask, &copy));
    select_call_t call = {nfds, .sets = {readfds, writefds, exceptfds}};
    return select_virtually(&call, span_of(timeout), sigmask);
}

// ---- epoll -------------------------------------------------------------------------------------

static int terminal_epoll = -1; // the epoll instance that watches the player's terminal

EXPORT int epoll_ctl(int epfd, int op, int fd, struct epoll_event *event) {
    if (source_of(fd) == SOURCE_TERMINAL) {
        if (op != EPOLL_CTL_DEL && event && event->events & EPOLLIN)
            terminal_epoll = epfd;
        else if (terminal_epoll == epfd)
            terminal_epoll = -1;
    }
    return NEXT(epoll_ctl)(epfd, op, fd, event);
}

typedef struct {
    int instance;
    struct epoll_event *events;
    int room;
} epoll_call_t;

static int ask_epoll(void *context, int timeout_ms) {
    const epoll_call_t *call = context;
    return NEXT(epoll_wait)(call->instance, call->events, call->room, timeout_ms);
}

EXPORT int epoll_pwait(int epfd, struct epoll_event *events, int maxevents, int timeout,
                       const sigset_t *ss) {
    sigset_t copy;
    if (!hosted())
        return NEXT(epoll_pwait)(epfd, events, maxevents, timeout, blockable_signals(ss, &copy));
    epoll_call_t call = {epfd, events, maxevents};
    wait_t wait = {ask_epoll, &call, span_of_ms(timeout), .for_input = epfd == terminal_epoll};
    return wait_with_mask(&wait, ss);
}

EXPORT int epoll_wait(int epfd, struct epoll_event *events, int maxevents, int timeout) {
    return hosted() ? epoll_pwait(epfd, events, maxevents, timeout, NULL)
                    : NEXT(epoll_wait)(epfd, events, maxevents, timeout);
}
