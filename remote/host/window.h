// Hosting a game on SDL2: ticks in place of keys, and pixels in place of cells.
#ifndef WINDOW_H
#define WINDOW_H

#include "game.h"

// Serves the game until it ends or `stop` is set. An unattended one gets ticks and no input.
void host_window(game_t *game, const options_t *options, const volatile sig_atomic_t *stop);

#endif
