// Where a tick ends, and how time passes in a game's loop.
//
// A tick ends when the game presents a frame, which takes as long as the host says, as if it
// waited for the display. A game that draws only when it must gets an empty frame now and then.
#ifndef SHIM_SDL_LOOP_H
#define SHIM_SDL_LOOP_H

#include "library.h"

extern hook_t loop_hooks[];

void finish_frame(void);

#endif
