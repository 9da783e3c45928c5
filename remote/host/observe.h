// What the protocol says of a game of which only the screen is known.
#ifndef OBSERVE_H
#define OBSERVE_H

#include "game.h"

// Fills in all that describes the game, but for its fields. It is the callbacks' first argument.
void describe_game(dt_server_desc_t *desc);

// The state that the options name, or else the hashes of the screen.
void list_terminal_fields(void *game, dt_fields_t *fields);

uint64_t terminal_hash(game_t *game); // of all that it shows

#endif
