// Hosting a game in a terminal: keys go in, and cells come out.
#ifndef CONSOLE_H
#define CONSOLE_H

#include "game.h"

// Serves the game until it ends or `stop` is set. An unattended one gets no keys.
void host_console(game_t *game, const options_t *options, const volatile sig_atomic_t *stop);

#endif
