// Typed text. It is the one event that cannot simply be pushed: sdl2-compat, which is SDL2 on top
// of SDL3, crashes when it is asked to translate one.
#ifndef SHIM_SDL_TEXT_H
#define SHIM_SDL_TEXT_H

#include "library.h"

#include <SDL.h>

extern hook_t text_hooks[];

void type_character(char character, Uint32 window_id); // as an SDL_TEXTINPUT event

#endif
