// The state that the options name, for games in a terminal and in a window alike.
#ifndef INSPECT_H
#define INSPECT_H

#include "game.h"

// Call once the game has first waited for input. Gives up if a field cannot be found.
void open_state(game_t *game, const options_t *options);

// False, with nothing listed, if the options name no fields.
bool list_state(game_t *game, dt_fields_t *fields);

#endif
