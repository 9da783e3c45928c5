// Finding ways through the forest, by A*.
#ifndef COMEDOWN_SIM_SEARCH_H
#define COMEDOWN_SIM_SEARCH_H

#include "sim/world.h"

enum {
    ROUTE_EXPANSIONS = 50,
    SEARCH_EXPANSIONS_MAX = 500,
};

typedef struct {
    point_t from, to;
    int32_t max_expansions;
    // Whether creatures bar the way, as does the cell `player`. Otherwise they only cost more.
    bool around_creatures;
    point_t player;
} search_t;

// True if the goal was reached. `route` may be NULL, and must be if the search could find one
// longer than ROUTE_CAPACITY. It is empty after a failure.
bool search_route(world_t *world, const search_t *search, route_t *route);

#endif
