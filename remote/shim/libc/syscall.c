// System calls that are made by number. Each that the shim handles goes on to our hook for the
// function of the same name.
#include "../base/caller.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../base/sanitizer.h"
#include "../sched/clocks.h"
#include "../sched/thread_order.h"
#include "../state/settings.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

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
    switch (!is_sanitized() && (hosted() || is_game_code(CALLER)) ? sysno : -1) {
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
