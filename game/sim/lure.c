// Which dose the player cannot resist, and the way to it.
#include "sim/internal.h"

enum {
    LURE_MAX = 6, // the strongest lure, at Will 0
    SIDE = 2 * LURE_MAX + 1,
};

// One bit for each cell of the square around the player.
typedef struct {
    uint32_t rows[SIDE];
} patch_t;

static bool patch_get(const patch_t *patch, point_t offset) {
    return patch->rows[offset.y + LURE_MAX] >> (offset.x + LURE_MAX) & 1;
}

static void patch_set(patch_t *patch, point_t offset) {
    patch->rows[offset.y + LURE_MAX] |= UINT32_C(1) << (offset.x + LURE_MAX);
}

static patch_t floor_around(world_t *world, point_t centre, int32_t radius) {
    patch_t floor = {0};
    for (point_t offset = {0, -radius}; offset.y <= radius; offset.y++) {
        for (offset.x = -radius; offset.x <= radius; offset.x++) {
            if (!world_has_tree(world, point_add(centre, offset))) {
                patch_set(&floor, offset);
            }
        }
    }
    return floor;
}

// The floor that is at most one step from `reached`.
static patch_t spread(const patch_t *reached, const patch_t *floor) {
    patch_t next;
    for (int y = 0; y < SIDE; y++) {
        uint32_t row = reached->rows[int_max(y - 1, 0)] | reached->rows[y] |
                       reached->rows[int_min(y + 1, SIDE - 1)];
        next.rows[y] = (row | row << 1 | row >> 1) & floor->rows[y];
    }
    return next;
}

// Floods outward from the dose, since A* with our heuristic may miss a route that is short
// enough. Of the first steps of all shortest routes, takes the one nearest to the dose.
static bool first_step(sim_t *sim, point_t dose, int32_t max_steps, point_t *step) {
    point_t goal = point_sub(dose, sim->player.at);
    patch_t floor = floor_around(&sim->world, sim->player.at, max_steps);
    patch_t reached = {0};
    patch_set(&reached, goal);
    for (int32_t steps = 1; steps <= max_steps; steps++) {
        int64_t best = INT64_MAX;
        for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
            point_t offset = point_step((point_t){0, 0}, direction);
            if (patch_get(&reached, offset) && point_d2(offset, goal) < best) {
                best = point_d2(offset, goal);
                *step = point_add(sim->player.at, offset);
            }
        }
        if (best != INT64_MAX) {
            return true;
        }
        reached = spread(&reached, &floor);
    }
    return false;
}

// By dist, and then by d2, x and y, so that the order in which items are stored never matters.
static bool is_nearer(point_t a, point_t b, point_t player) {
    if (point_dist(a, player) != point_dist(b, player)) {
        return point_dist(a, player) < point_dist(b, player);
    }
    if (point_d2(a, player) != point_d2(b, player)) {
        return point_d2(a, player) < point_d2(b, player);
    }
    return a.x != b.x ? a.x < b.x : a.y < b.y;
}

const item_t *lure_pull(sim_t *sim, point_t *step) {
    const player_t *player = &sim->player;
    const item_t *nearest = NULL;
    chunk_span_t span = chunk_span_around(player->at, LURE_MAX - 1);
    FOR_EACH_ORIGIN (origin, span) {
        const chunk_t *chunk = world_chunk(&sim->world, origin);
        for (int32_t i = 0; i < chunk->item_count; i++) {
            const item_t *item = &chunk->items[i];
            int32_t dist = point_dist(item->at, player->at);
            int32_t radius = dist < LURE_MAX ? lure_radius(item->kind, player->will) : 0;
            if (dist < radius && (!nearest || is_nearer(item->at, nearest->at, player->at)) &&
                first_step(sim, item->at, radius, step)) {
                nearest = item;
            }
        }
    }
    return nearest;
}
