// Turns a fork of the supervisor into the game: sets its environment, its signals and its
// descriptors so that they are the same on every machine, and runs its program with the shim
// preloaded.
#ifndef LAUNCH_H
#define LAUNCH_H

#include "game.h"

typedef struct {
    const game_desc_t *desc;
    const char *program, *shim, *home;
    int terminal, channel;
    int supervisor; // a socket to it
} launch_t;

_Noreturn void become_game(const options_t *options, const launch_t *launch);

#endif
