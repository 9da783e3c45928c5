#include "signals.h"

#include "../base/macros.h"
#include "../base/next.h"

static signal_watcher_t *watchers[NSIG];
static struct sigaction game_actions[NSIG]; // for the signals that have a watcher
static _Atomic bool needs_sigill;

// ---- Watched signals ---------------------------------------------------------------------------

// The watcher runs with the mask and the flags that the game asked for.
static int install_watcher(int signal) {
    struct sigaction action = game_actions[signal];
    action.sa_sigaction = watchers[signal];
    action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
    if (signal == SIGILL && needs_sigill) // the game's own handler may have traps in it
        action.sa_flags |= SA_NODEFER;
    return NEXT(sigaction)(signal, &action, NULL);
}

void watch_signal(int signal, signal_watcher_t *watcher) {
    if (NEXT(sigaction)(signal, NULL, &game_actions[signal]) < 0)
        return;
    watchers[signal] = watcher;
    if (install_watcher(signal) < 0)
        watchers[signal] = NULL;
}

bool is_watched(int signal) {
    return signal > 0 && signal < NSIG && watchers[signal];
}

void pass_signal_to_game(int signal, siginfo_t *info, void *context) {
    struct sigaction action = game_actions[signal];
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        NEXT(sigaction)(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
        return;
    }
    if (action.sa_flags & SA_RESETHAND)
        game_actions[signal] = (struct sigaction){.sa_handler = SIG_DFL};
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, info, context);
    else
        action.sa_handler(signal);
}

// ---- Masks and actions -------------------------------------------------------------------------

void keep_sigill_unblocked(void) {
    needs_sigill = true;
    sigset_t sigill; // the mask is inherited from whoever started this thread
    sigemptyset(&sigill);
    sigaddset(&sigill, SIGILL);
    NEXT(pthread_sigmask)(SIG_UNBLOCK, &sigill, NULL);
}

const sigset_t *blockable_signals(const sigset_t *set, sigset_t *copy) {
    if (!set || !needs_sigill)
        return set;
    *copy = *set;
    sigdelset(copy, SIGILL);
    return copy;
}

int change_signal_mask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t copy;
    return NEXT(pthread_sigmask)(how, blockable_signals(set, &copy), old);
}

int change_signal_action(int signal, const struct sigaction *action, struct sigaction *old) {
    struct sigaction copy;
    if (action && needs_sigill) {
        copy = *action;
        sigdelset(&copy.sa_mask, SIGILL);
        action = &copy;
    }
    if (!is_watched(signal))
        return NEXT(sigaction)(signal, action, old);
    struct sigaction before = game_actions[signal];
    if (action)
        game_actions[signal] = *action;
    if (old)
        *old = before;
    return install_watcher(signal);
}

// ---- Their effect on a wait --------------------------------------------------------------------

signal_effect_t effect_of_signal(int signal, const sigset_t *blocked) {
    struct sigaction action;
    if (sigismember(blocked, signal) || change_signal_action(signal, NULL, &action) < 0 ||
        action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL)
        return SIGNAL_NO_EFFECT;
    return action.sa_flags & SA_RESTART ? SIGNAL_RESTARTS : SIGNAL_INTERRUPTS;
}

signal_effect_t effect_of_pending_signals(const sigset_t *blocked) {
    sigset_t pending;
    sigemptyset(&pending);
    sigpending(&pending);
    signal_effect_t worst = SIGNAL_NO_EFFECT;
    for (int signal = 1; signal < NSIG && !sigisemptyset(&pending); signal++)
        if (sigismember(&pending, signal) == 1)
            worst = max64(worst, effect_of_signal(signal, blocked));
    return worst;
}
