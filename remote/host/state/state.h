// Joins a state reader to the hosted game: opens it at the right time, and in the right process.
#ifndef STATE_H
#define STATE_H

#include "../process/game.h"
#include "reader.h"

typedef struct state state_t;

// Call before the game starts. The state lasts until the host exits.
state_t *state_new(const reader_ops_t *reader, const state_desc_t *desc);

bool state_has_fields(const state_t *state);

// Both do nothing if the state is open already, or has no fields, or the game is over. The first
// gives up if a field cannot be found. The second does not, and is for a replay command: that may
// be another program, or may not yet have reached the function that holds the state.
void state_open(state_t *state, const game_t *game);
void state_try_to_open(state_t *state, const game_t *game);

// Whether the process that has stopped is the one in which the state was opened.
bool state_is_readable(const state_t *state, const game_t *game);

// False, with nothing listed, unless the state is open.
bool state_list(state_t *state, const game_t *game, dt_fields_t *fields);
void state_list_clock(state_t *state, const game_t *game, dt_fields_t *fields); // that alone

#endif
