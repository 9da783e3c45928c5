// Leaves out the drawing of frames that nobody will look at, which is most of a small game's work.
//
// The host asks for that only in a search, on which no verdict rests. Drawing into a texture always
// goes ahead, since the texture may be shown much later.
#ifndef SHIM_SDL_DRAWING_H
#define SHIM_SDL_DRAWING_H

#include "library.h"

#include <stdbool.h>

extern hook_t drawing_hooks[];

void note_tick(bool has_frame); // at the end of each tick
bool is_frame_skipped(void);

#endif
