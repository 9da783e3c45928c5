// How a cell's colours and style come out on a terminal with many, few or no colours.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_PEN_H
#define COMEDOWN_FRONTENDS_TERMINAL_PEN_H

#include "ui/backend.h"

typedef enum {
    DEPTH_NONE,
    DEPTH_8,
    DEPTH_16,
    DEPTH_256,
    DEPTH_TRUE,
} colour_depth_t;

enum {
    PEN_DEFAULT = -1 // the terminal's own colour
};

typedef struct {
    int fg, bg;    // 0xRRGGBB at DEPTH_TRUE, else an index into the palette
    uint8_t style; // CELL_BOLD, CELL_DIM, and CELL_HIGHLIGHT for reverse video
} pen_t;

// From NO_COLOR, COLORTERM and terminfo, which must be open.
colour_depth_t pen_depth(void);

pen_t pen_for(cell_t cell, colour_depth_t depth);

#endif
