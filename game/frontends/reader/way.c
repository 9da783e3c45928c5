#include "frontends/reader/way.h"

#include <string.h>

#include "ui/map.h"

enum {
    SIDE = 2 * WAY_RADIUS + 1,
    CELLS = SIDE * SIDE,
    UNREACHED = -1,
};

typedef struct {
    int16_t steps[SIDE][SIDE];
} distances_t;

// Bumping a person or a signpost gets one nowhere; a monster is gone after one bump.
static bool passable(const grid_t *around, point_t cell) {
    if (cell.x < 0 || cell.x >= SIDE || cell.y < 0 || cell.y >= SIDE) {
        return false;
    }
    char glyph = grid_at(around, cell.x, cell.y)->glyph;
    return glyph != GLYPH_TREE && glyph != creature_rules[CREATURE_PERSON].glyph &&
           glyph != creature_rules[CREATURE_SIGNPOST].glyph;
}

// Counts the steps from `start` to every cell, and returns the one reached that is nearest `goal`.
static point_t flood(const grid_t *around, point_t start, point_t goal, distances_t *distances) {
    point_t queue[CELLS] = {start};
    point_t nearest = start;
    memset(distances, UNREACHED, sizeof *distances);
    distances->steps[start.y][start.x] = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
        point_t cell = queue[head];
        nearest = point_d2(cell, goal) < point_d2(nearest, goal) ? cell : nearest;
        for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
            point_t next = point_step(cell, direction);
            if (passable(around, next) && distances->steps[next.y][next.x] == UNREACHED) {
                distances->steps[next.y][next.x] = (int16_t)(distances->steps[cell.y][cell.x] + 1);
                queue[tail++] = next;
            }
        }
    }
    return nearest;
}

// Of the steps that shorten the way, the one that heads most directly for its end.
static direction_t best_step(const grid_t *around, const distances_t *left, point_t cell,
                             point_t end) {
    direction_t best = DIRECTION_COUNT;
    for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        point_t next = point_step(cell, direction);
        if (passable(around, next) &&
            left->steps[next.y][next.x] == left->steps[cell.y][cell.x] - 1 &&
            (best == DIRECTION_COUNT ||
             point_d2(next, end) < point_d2(point_step(cell, best), end))) {
            best = direction;
        }
    }
    return best;
}

int find_way(const grid_t *around, point_t goal, leg_t legs[WAY_LEGS_MAX]) {
    distances_t left;
    point_t cell = {WAY_RADIUS, WAY_RADIUS};
    point_t end = flood(around, cell, point_add(cell, goal), &left);
    flood(around, end, end, &left);

    int count = 0;
    // Directions end where the known map does.
    while (!point_equal(cell, end) && grid_at(around, cell.x, cell.y)->glyph != GLYPH_UNKNOWN) {
        direction_t direction = best_step(around, &left, cell, end);
        if (count == 0 || legs[count - 1].direction != direction) {
            if (count == WAY_LEGS_MAX) {
                break;
            }
            legs[count++] = (leg_t){direction, 0};
        }
        legs[count - 1].steps++;
        cell = point_step(cell, direction);
    }
    return count;
}
