// Tells a hosted game from the processes that it starts in mid-play.
//
// Games have shell escapes, pagers and mail commands, and a bot finds them. The sandbox makes such
// a "side program" harmless, but the bot should not spend its keys in it. So a system program that
// the game starts in mid-play ends as soon as it asks for a key, as if the player had left it.
#ifndef SHIM_STATE_SIDE_PROCESS_H
#define SHIM_STATE_SIDE_PROCESS_H

#include <stdbool.h>

// Finds out, at start-up, whether this process is a side program.
void recognise_side_program(void);

// Whether this process is a side program, or a fork of a game that is being played.
bool is_side_process(void);

// For the first wait for input. It marks this process as the game, or ends it if it is a side
// program.
void begin_play(void);

#endif
