// The memory that the host shares with an SDL game: controls go in, and frames come out.
//
// Its descriptor is the first packet on the channel. Only one of the two processes runs at a time.
#ifndef STAGE_H
#define STAGE_H

#include "../../library/doubletake.h"

enum {
    STAGE_CHANGES = 1024,
    STAGE_SIDE = 4096 // of the largest frame. Pages that stay untouched cost nothing
};

typedef struct {
    int change_count;
    dt_change_t changes[STAGE_CHANGES]; // for the game's next frame
    bool is_unseen;                     // nobody will look at that frame
    bool resizable;                     // the game lets its player resize the window
    int wanted_width, wanted_height;    // the player does so before the next frame, unless 0
    dt_focus_t focus;                   // where the player has put the window for that frame
    int width, height;
    uint32_t pixels[STAGE_SIDE * STAGE_SIDE]; // of its last one, row by row, as 0x??RRGGBB
} stage_t;

#endif
