// The shim's end of the memory that stage.h describes.
#ifndef SHIM_SDL_SHARED_MEMORY_H
#define SHIM_SDL_SHARED_MEMORY_H

#include "stage.h"

// The first call takes the memory from the channel, so it must come before the first step ends.
stage_t *stage(void);

#endif
