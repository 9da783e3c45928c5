// The boundary between two steps of a hosted game, at which the host is in control.
#ifndef SHIM_SCHED_STEP_H
#define SHIM_SCHED_STEP_H

#include "signals.h"

#include <stdbool.h>

// Pauses the game, and follows the host's orders until it has given the next input. `idle` says
// that only input can wake the game. `on_resume`, unless it is NULL, runs before any signal that
// the input caused is handled. Returns the effect of those signals.
signal_effect_t end_step(bool idle, void (*on_resume)(void));

#endif
