// SDL_AddTimer's timers, in virtual time. callbacks.h runs them.
#ifndef SHIM_SDL_TIMERS_H
#define SHIM_SDL_TIMERS_H

#include "library.h"

#include <stdint.h>

extern hook_t timer_hooks[];

int64_t next_sdl_timer(void); // when it is due, or NEVER
void run_sdl_timers(int64_t now);
void forget_sdl_timers(void);

#endif
