// The forest as the player knows it. The rules of sight live here and nowhere else: the screen,
// the compact view and the reader all look through these calls.
#ifndef COMEDOWN_UI_MAP_H
#define COMEDOWN_UI_MAP_H

#include "ui/animation.h"
#include "ui/atlas.h"
#include "ui/grid.h"

enum {
    GLYPH_UNKNOWN = ' ',
    GLYPH_FLOOR = '.',
    GLYPH_TREE = '#',
    GLYPH_PLAYER = '@',
};

// What can change in a picture while the game stands still.
typedef enum {
    MOTION_NONE,
    MOTION_SHIMMER,
    MOTION_PULSE,
} motion_t;

// Draws what the camera sees into `window`, which must lie within the grid.
motion_t map_draw(const sim_t *sim, const animation_t *animation, atlas_t *atlas, grid_t *grid,
                  rect_t window);

// Resizes `grid` to the square around the player and draws that, whatever the camera does.
// It is for glyphs, and leaves out glow and animation.
void map_draw_around(const sim_t *sim, atlas_t *atlas, int radius, grid_t *grid);

colour_t bonus_colour(bonus_t bonus);

#endif
