// The state that the options name, for games in a terminal and in a window alike.
#ifndef INSPECT_H
#define INSPECT_H

#include "game.h"
#include "state/state.h"

// Call before the state is opened.
void report_left_out_to(left_out_fn *report);

// Call once the game has first waited for input. Gives up if a field cannot be found.
void open_state(game_t *game, const options_t *options);

// For a replay command, which may be another program, or may not have reached the function that
// holds the state. Does nothing if a field cannot be found, or the state is open already.
void try_to_open_state(game_t *game, const options_t *options);

// Whether the process that has stopped is the one whose state was opened.
bool is_state_of(const game_t *game);

// False, with nothing listed, if the options name no fields.
bool list_state(game_t *game, dt_fields_t *fields);

#endif
