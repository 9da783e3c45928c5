// The friend, who appears to a strong and sober player and leaves a signpost after a relapse.
#include "sim/internal.h"
#include "sim/search.h"

enum {
    TRAIL_EXPLORED_RADIUS = 4,
    TRAIL_LIT_RADIUS = 2,
    FRIEND_EXPLORED_RADIUS = 5,
};

typedef struct {
    int32_t inner, outer, tries;
} ring_t;

static const ring_t rings[] = {
    {.inner = 80, .outer = 120, .tries = 250},
    {.inner = 60, .outer = 100, .tries = 20},
    {.inner = 40, .outer = 80, .tries = 20},
    {.inner = 20, .outer = 60, .tries = 20},
};

static point_t draw_in_ring(sim_t *sim, const ring_t *ring) {
    for (;;) {
        point_t offset = RANDOM_OFFSET(&sim->rng, ring->outer);
        int32_t d2 = offset.x * offset.x + offset.y * offset.y;
        if (d2 >= ring->inner * ring->inner && d2 <= ring->outer * ring->outer) {
            return point_add(sim->player.at, offset);
        }
    }
}

// A signpost on top of a dose would hold the lured player for ever, so the cell must be bare.
static bool suits_friend(sim_t *sim, point_t cell) {
    search_t search = {.from = sim->player.at, .to = cell, .max_expansions = SEARCH_EXPANSIONS_MAX};
    return is_free(sim, cell) && !chunk_item_at(world_chunk(&sim->world, cell), cell) &&
           search_route(&sim->world, &search, NULL);
}

static bool find_place_around(sim_t *sim, point_t centre, point_t *place) {
    *place = centre;
    for (direction_t direction = 0; !suits_friend(sim, *place); direction++) {
        if (direction == DIRECTION_COUNT) {
            return false;
        }
        *place = point_step(centre, direction);
    }
    return true;
}

static bool find_place(sim_t *sim, point_t *place) {
    for (size_t i = 0; i < COUNT_OF(rings); i++) {
        for (int32_t try = 0; try < rings[i].tries; try++) {
            if (find_place_around(sim, draw_in_ring(sim, &rings[i]), place)) {
                return true;
            }
        }
    }
    return false;
}

// numerator / denominator, to the nearest whole number.
static int32_t divide_rounding(int32_t numerator, int32_t denominator) {
    return (2 * numerator + (numerator < 0 ? -denominator : denominator)) / (2 * denominator);
}

static void light_trail(world_t *world, point_t player, point_t friend) {
    point_t way = point_sub(friend, player);
    int32_t length = point_dist(friend, player);
    for (int32_t i = 0; i <= length; i++) {
        point_t cell = {player.x + divide_rounding(way.x * i, length),
                        player.y + divide_rounding(way.y * i, length)};
        world_focus(world, cell);
        world_mark_disc(world, MARK_EXPLORED, cell, TRAIL_EXPLORED_RADIUS);
        world_mark_disc(world, MARK_LIT, cell, TRAIL_LIT_RADIUS);
    }
    world_mark_disc(world, MARK_EXPLORED, friend, FRIEND_EXPLORED_RADIUS);
    world_focus(world, player);
}

void friend_appear_if_due(sim_t *sim) {
    if (sim->ending != ENDING_NONE || sim->player.will < WILL_MAX || is_high(sim) ||
        sim->friend.set) {
        return;
    }
    point_t place;
    if (!find_place(sim, &place)) {
        sim_end(sim, ENDING_VICTORY, CREATURE_KIND_COUNT);
        return;
    }
    population_add(sim, &(creature_t){.kind = CREATURE_FRIEND, .at = place, .home = place});
    population_gather(sim);
    sim->friend = (creature_ref_t){.set = true, .home = place};
    sim->friends_so_far = tally_add(sim->friends_so_far, 1);
    light_trail(&sim->world, sim->player.at, place);
    sim_emit(sim, (event_t){.kind = EVENT_FRIEND_APPEARED, .at = place});
}

void friend_leave(sim_t *sim) {
    if (!sim->friend.set) {
        return;
    }
    population_wake_at(sim, sim->friend.home)->kind = CREATURE_SIGNPOST;
    population_gather(sim);
    sim_emit(sim, (event_t){.kind = EVENT_FRIEND_LEFT, .at = sim->friend.home});
    sim->friend = (creature_ref_t){0};
}
