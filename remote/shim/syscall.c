// Calls that are made by number, and those that would close the channel.
#include "vary.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

// Launchers close every descriptor that they do not know before they start the game.
EXPORT int close(int fd) {
    if (hosted() && fd == settings()->channel)
        return fail_with(EBADF);
    forget_timer(fd);
    return NEXT(close)(fd);
}

EXPORT int close_range(unsigned fd, unsigned max_fd, int flags) {
    unsigned channel = (unsigned)settings()->channel;
    if (!hosted() || channel < fd || channel > max_fd)
        return NEXT(close_range)(fd, max_fd, flags);
    if (fd < channel && NEXT(close_range)(fd, channel - 1, flags) < 0)
        return -1;
    return channel < max_fd ? NEXT(close_range)(channel + 1, max_fd, flags) : 0;
}

EXPORT void closefrom(int lowfd) {
    if (hosted())
        close_range((unsigned)lowfd, ~0U, 0);
    else
        NEXT(closefrom)(lowfd);
}

// C++ and Rust wait for each other's threads this way.
static long futex(long word, long op, long value, const struct timespec *timeout, long other_word,
                  long mask, const void *site) {
    long command = op & FUTEX_CMD_MASK;
    struct timespec real;
    if (command == FUTEX_WAIT_BITSET && timeout && !hosted()) {
        clockid_t clock = op & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
        real = real_deadline(clock, timeout, site);
        timeout = &real;
    }
    long result = NEXT(syscall)(SYS_futex, word, op, value, timeout, other_word, mask);
    if (command == FUTEX_WAKE && result > 0)
        after_waking_others(site);
    else if ((command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) && result == 0)
        after_being_woken(site, NULL);
    return result;
}

EXPORT long syscall(long sysno, ...) {
    union {
        long number;
        void *pointer;
    } a[6];
    va_list arguments;
    va_start(arguments, sysno);
    for (size_t i = 0; i < COUNT_OF(a); i++)
        a[i].number = va_arg(arguments, long);
    va_end(arguments);

    // A sanitizer makes its own calls this way, and means the kernel's.
    switch (!is_sanitized() && (hosted() || is_games(CALLER)) ? sysno : -1) {
    case SYS_read:
        return read((int)a[0].number, a[1].pointer, (size_t)a[2].number);
    case SYS_getrandom:
        return getrandom(a[0].pointer, (size_t)a[1].number, (unsigned)a[2].number);
    case SYS_getpid: // a hosted game may pass it on to tgkill
        return hosted() ? real_pid() : getpid();
    case SYS_futex:
        return futex(a[0].number, a[1].number, a[2].number, a[3].pointer, a[4].number, a[5].number,
                     CALLER);
    case SYS_clock_gettime:
        return clock_gettime((clockid_t)a[0].number, a[1].pointer);
    case SYS_nanosleep:
        return nanosleep(a[0].pointer, a[1].pointer);
    case SYS_close_range:
        return close_range((unsigned)a[0].number, (unsigned)a[1].number, (int)a[2].number);
    default:
        return NEXT(syscall)(sysno, a[0].number, a[1].number, a[2].number, a[3].number, a[4].number,
                             a[5].number);
    }
}
