// Tells the host of a crash, which a game's own handler or its launcher would pass off as an exit.
#include "shim.h"

#include "processor.h"

#include <unistd.h>

enum {
    HANDLER_STACK_BYTES = 256 << 10 // the game's own stack may be what ran out
};

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static bool watched[NSIG];
static struct sigaction wishes[NSIG]; // what the game has asked for
static bool needs_sigill;             // see processor.c. Blocked, it would kill the game

static void on_fault(int signal, siginfo_t *info, void *context) {
    if (signal == SIGILL && info->si_code > 0 && emulate_trapped(context))
        return;
    struct sigaction wish = wishes[signal];
    tell_host(NEWS_FAULT, signal);
    if (wish.sa_handler == SIG_DFL || wish.sa_handler == SIG_IGN) {
        NEXT(sigaction)(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
        return;
    }
    if (wish.sa_flags & SA_RESETHAND)
        wishes[signal] = (struct sigaction){.sa_handler = SIG_DFL};
    if (wish.sa_flags & SA_SIGINFO)
        wish.sa_sigaction(signal, info, context);
    else
        wish.sa_handler(signal);
}

static int watch(int signal) {
    struct sigaction action = wishes[signal];
    action.sa_sigaction = on_fault;
    action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
    return NEXT(sigaction)(signal, &action, NULL);
}

void watch_faults(void) {
    static char stack[HANDLER_STACK_BYTES];
    needs_sigill = trap_processor_chance();
    if (!is_sanitized())
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        int signal = fault_signals[i];
        if (is_sanitized() && !(signal == SIGILL && needs_sigill)) // its report says more
            continue;
        watched[signal] = NEXT(sigaction)(signal, NULL, &wishes[signal]) == 0 && watch(signal) == 0;
    }
}

static bool is_watched(int signal) {
    return signal > 0 && signal < NSIG && watched[signal];
}

// The same set, or `copy` without the signal that must stay open.
static const sigset_t *allowed(const sigset_t *set, sigset_t *copy) {
    if (!set || !needs_sigill)
        return set;
    *copy = *set;
    sigdelset(copy, SIGILL);
    return copy;
}

EXPORT int sigprocmask(int how, const sigset_t *restrict set, sigset_t *restrict oset) {
    sigset_t copy;
    return NEXT(sigprocmask)(how, allowed(set, &copy), oset);
}

EXPORT int pthread_sigmask(int how, const sigset_t *restrict newmask, sigset_t *restrict oldmask) {
    sigset_t copy;
    return NEXT(pthread_sigmask)(how, allowed(newmask, &copy), oldmask);
}

EXPORT int sigaction(int sig, const struct sigaction *restrict act,
                     struct sigaction *restrict oact) {
    struct sigaction copy;
    if (act && needs_sigill) {
        copy = *act;
        sigdelset(&copy.sa_mask, SIGILL);
        act = &copy;
    }
    if (!is_watched(sig))
        return NEXT(sigaction)(sig, act, oact);
    struct sigaction before = wishes[sig];
    if (act)
        wishes[sig] = *act;
    if (oact)
        *oact = before;
    return watch(sig);
}

static sighandler_t set_handler(int signal, sighandler_t handler, int flags) {
    struct sigaction before;
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, &before);
    return before.sa_handler;
}

EXPORT sighandler_t signal(int sig, sighandler_t handler) {
    return is_watched(sig) ? set_handler(sig, handler, SA_RESTART) : NEXT(signal)(sig, handler);
}

// What signal becomes in strict ISO C.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
EXPORT sighandler_t __sysv_signal(int sig, sighandler_t handler) {
    return is_watched(sig) ? set_handler(sig, handler, (int)(SA_RESETHAND | SA_NODEFER))
                           : NEXT(__sysv_signal)(sig, handler);
}
