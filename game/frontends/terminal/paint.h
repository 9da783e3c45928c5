// Turns frames into the bytes that bring a terminal up to date: only what changed is sent.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_PAINT_H
#define COMEDOWN_FRONTENDS_TERMINAL_PAINT_H

#include <stdio.h>

#include "frontends/terminal/pen.h"

typedef struct {
    cell_t cell;
    pen_t pen;
} painted_t;

typedef struct {
    colour_depth_t depth;
    grid_size_t size; // of the last frame; zero if the screen could hold anything
    pen_t pen;        // in use
    painted_t shown[GRID_MAX_SIDE][GRID_MAX_SIDE];
} painter_t;

// Has the next frame clear the screen and paint all of it.
void painter_forget(painter_t *painter);

void painter_paint(painter_t *painter, const grid_t *grid, FILE *out);

#endif
