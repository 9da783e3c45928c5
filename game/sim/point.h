// Cells of the endless map. x grows to the east and y to the south.
#ifndef COMEDOWN_SIM_POINT_H
#define COMEDOWN_SIM_POINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    int32_t x, y;
} point_t;

// In reading order, so that bit d of a neighbour mask stands for direction d.
typedef enum {
    DIRECTION_NORTHWEST,
    DIRECTION_NORTH,
    DIRECTION_NORTHEAST,
    DIRECTION_WEST,
    DIRECTION_EAST,
    DIRECTION_SOUTHWEST,
    DIRECTION_SOUTH,
    DIRECTION_SOUTHEAST,
    DIRECTION_COUNT
} direction_t;

static inline int32_t int_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t int_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t int_abs(int32_t a) {
    return a < 0 ? -a : a;
}

static inline int32_t int_clamp(int32_t value, int32_t low, int32_t high) {
    return int_min(int_max(value, low), high);
}

static inline bool point_equal(point_t a, point_t b) {
    return ((a.x ^ b.x) | (a.y ^ b.y)) == 0;
}

static inline point_t point_add(point_t a, point_t b) {
    return (point_t){a.x + b.x, a.y + b.y};
}

static inline point_t point_sub(point_t a, point_t b) {
    return (point_t){a.x - b.x, a.y - b.y};
}

// The number of steps between two cells on open ground.
static inline int32_t point_dist(point_t a, point_t b) {
    return int_max(int_abs(a.x - b.x), int_abs(a.y - b.y));
}

// Whether point_dist is at most `radius`, in fewer steps and with no branch.
static inline bool point_within(point_t a, point_t b, uint32_t radius) {
    return ((uint32_t)(a.x - b.x) + radius <= 2 * radius) &
           ((uint32_t)(a.y - b.y) + radius <= 2 * radius);
}

// The square of the straight-line distance.
static inline int64_t point_d2(point_t a, point_t b) {
    int64_t dx = a.x - b.x;
    int64_t dy = a.y - b.y;
    return dx * dx + dy * dy;
}

static inline point_t point_step(point_t from, direction_t direction) {
    static const point_t offsets[DIRECTION_COUNT] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0},
                                                     {1, 0},   {-1, 1}, {0, 1},  {1, 1}};
    return point_add(from, offsets[direction]);
}

#endif
