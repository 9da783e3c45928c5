// Walking directions, worked out from the map as the player knows it.
#ifndef COMEDOWN_FRONTENDS_READER_WAY_H
#define COMEDOWN_FRONTENDS_READER_WAY_H

#include "sim/point.h"
#include "ui/backend.h"

enum {
    WAY_RADIUS = 40,
    WAY_LEGS_MAX = 3, // as many as one keeps in mind
};

typedef struct {
    direction_t direction;
    int steps;
} leg_t;

// `around` is the square of WAY_RADIUS around the player, and `goal` is relative to its middle.
// Gives the first legs of the way to the goal, or as near to it as the square allows, and returns
// how many. Unexplored cells are taken to be open.
int find_way(const grid_t *around, point_t goal, leg_t legs[WAY_LEGS_MAX]);

#endif
