// The player's keyboard, mouse and gamepad. Each change becomes an event, and what a game may
// poll for instead agrees with the events.
#ifndef SHIM_SDL_CONTROLS_H
#define SHIM_SDL_CONTROLS_H

#include "library.h"

extern hook_t control_hooks[];

void deliver_changes(void); // those that the host has put into the shared memory
void attach_gamepad(void);

#endif
