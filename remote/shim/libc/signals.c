// Every way to set a signal's handler or to block it. sched/signals.h says why they are hooked.
#include "../sched/signals.h"
#include "../base/macros.h"
#include "../base/next.h"

#include <signal.h>

EXPORT int sigprocmask(int how, const sigset_t *restrict set, sigset_t *restrict oset) {
    sigset_t copy;
    return NEXT(sigprocmask)(how, blockable_signals(set, &copy), oset);
}

EXPORT int pthread_sigmask(int how, const sigset_t *restrict newmask, sigset_t *restrict oldmask) {
    return change_signal_mask(how, newmask, oldmask);
}

EXPORT int sigaction(int sig, const struct sigaction *restrict act,
                     struct sigaction *restrict oact) {
    return change_signal_action(sig, act, oact);
}

static sighandler_t set_handler(int signal, sighandler_t handler, int flags) {
    struct sigaction before;
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    change_signal_action(signal, &action, &before);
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
