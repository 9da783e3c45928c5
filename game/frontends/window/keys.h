#ifndef COMEDOWN_FRONTENDS_WINDOW_KEYS_H
#define COMEDOWN_FRONTENDS_WINDOW_KEYS_H

#include <SDL.h>

#include "ui/backend.h"

// The key that an SDL event presses, or one whose code is CODE_NONE.
keypress_t window_key(const SDL_Event *event);

#endif
