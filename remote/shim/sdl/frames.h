// The three ways to present a frame: a window's surface, a renderer and OpenGL. Each copies the
// pixels into the shared memory, and ends the tick.
#ifndef SHIM_SDL_FRAMES_H
#define SHIM_SDL_FRAMES_H

#include "library.h"

extern hook_t frame_hooks[];

#endif
