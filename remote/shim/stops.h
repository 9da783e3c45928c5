// Lets the host look at a terminal game at other times than its waits for a key.
//
// A playback need never wait. So it stops for the host after it has written to the terminal, and
// when it exits. A live game stops as it exits too, which shows what exiting does to its state.
#ifndef STOPS_H
#define STOPS_H

#include "shim.h"

void stop_after_writing(int descriptor);

// step.c. Returns when the host has looked at the game. No time passes, and no step ends.
void stop_for_host(occasion_t occasion);

#endif
