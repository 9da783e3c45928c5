// The game's signal handlers and masks, and what a signal does to a call that is waiting.
//
// The shim watches a few signals with a handler of its own: see faults.h. The game still sees and
// sets its own actions for those, which are kept here.
#ifndef SHIM_SCHED_SIGNALS_H
#define SHIM_SCHED_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

// In rising order, so that the effect of several signals is the greatest.
typedef enum {
    SIGNAL_NO_EFFECT,
    SIGNAL_RESTARTS,  // a handler with SA_RESTART ran
    SIGNAL_INTERRUPTS // another handler ran, so the call fails with EINTR
} signal_effect_t;

signal_effect_t effect_of_signal(int signal, const sigset_t *blocked);
signal_effect_t effect_of_pending_signals(const sigset_t *blocked);

typedef void signal_watcher_t(int signal, siginfo_t *info, void *context);

// From now on, `watcher` handles the signal in place of the game's action.
void watch_signal(int signal, signal_watcher_t *watcher);
bool is_watched(int signal);

// For a watcher: does what the game's own action would have done.
void pass_signal_to_game(int signal, siginfo_t *info, void *context);

// From now on, no mask blocks SIGILL. A blocked one would kill a game whose code has traps.
void keep_sigill_unblocked(void);

// The same set, or `copy` without SIGILL if that must stay unblocked.
const sigset_t *blockable_signals(const sigset_t *set, sigset_t *copy);

// pthread_sigmask and sigaction, as the game sees them. The shim uses them too.
int change_signal_mask(int how, const sigset_t *set, sigset_t *old);
int change_signal_action(int signal, const struct sigaction *action, struct sigaction *old);

#endif
