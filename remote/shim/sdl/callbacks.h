// Runs the game's timer and audio callbacks. SDL would call them from threads of its own, whenever
// those got to run. Here the game's main thread calls them, in virtual time, so that a run repeats.
#ifndef SHIM_SDL_CALLBACKS_H
#define SHIM_SDL_CALLBACKS_H

#include "library.h"

#include <stdint.h>

extern hook_t callback_hooks[];

// Sleeps until that virtual time, and then runs the callbacks that are due.
void sleep_until(int64_t moment);

#endif
