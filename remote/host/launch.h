// The last moments before the game's own program runs.
#ifndef LAUNCH_H
#define LAUNCH_H

#include "host.h"

typedef struct {
    const char *program, *shim, *home;
    int terminal, channel;
    int keeper; // a socket to it
} launch_t;

_Noreturn void become_game(const options_t *options, const launch_t *launch);

#endif
