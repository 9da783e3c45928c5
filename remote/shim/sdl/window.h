// The window that the player sees.
#ifndef SHIM_SDL_WINDOW_H
#define SHIM_SDL_WINDOW_H

#include <SDL.h>

SDL_Window *game_window(void); // the newest, or NULL

#endif
