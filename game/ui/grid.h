// Painting on a grid of cells. Whatever falls outside the grid is dropped.
#ifndef COMEDOWN_UI_GRID_H
#define COMEDOWN_UI_GRID_H

#include "ui/backend.h"

typedef struct {
    int x, y, width, height;
} rect_t;

// Sizes are clamped to 1..GRID_MAX_SIDE. The cells hold nothing meaningful until painted.
void grid_resize(grid_t *grid, grid_size_t size);
void grid_free(grid_t *grid);

static inline cell_t *grid_at(const grid_t *grid, int x, int y) {
    return &grid->cells[(ptrdiff_t)y * grid->width + x];
}

void grid_fill(grid_t *grid, rect_t area, cell_t cell);

// Makes `area` a blank panel, for text.
void grid_clear(grid_t *grid, rect_t area, colour_t background);

// Writes up to `limit` characters over the background that is there, anchored at `x`. Returns the
// next column.
int grid_write(grid_t *grid, int x, int y, const char *text, int limit, colour_t colour);

// Gives the text in `area` another anchor: its middle to centre it, its end to set it flush right.
void grid_anchor(grid_t *grid, rect_t area, int column);

// Breaks `text` at spaces. Returns the length of its first line; `*rest` is the second, or "".
int text_wrap(const char *text, int width, const char **rest);

// Moves every colour in `area` `percent` of the way to `colour`.
void grid_tint(grid_t *grid, rect_t area, colour_t colour, int percent);

#endif
