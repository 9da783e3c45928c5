// What the players see and hear. None of it may change the match.
#ifndef SHOW_H
#define SHOW_H

#include "match.h"

enum {
    WIDTH = ARENA_WIDTH / UNIT,
    HEIGHT = 90
};

extern uint32_t pixels[HEIGHT][WIDTH];

// Draws a frame that took `ms`, and lies `ahead_ms` past the last tick. Returns the pitch of a
// beep that is to start now, in hertz, or 0.
int show_frame(int ms, int ahead_ms);

#endif
