// What the protocol says of a game of which only the screen is known.
#ifndef OBSERVE_H
#define OBSERVE_H

#include "game.h"

// Fills in all that describes the game, which is the callbacks' first argument.
void describe_game(dt_server_desc_t *desc);

#endif
