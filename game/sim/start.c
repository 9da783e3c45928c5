// Makes the forest around the start gentle.
#include "sim/internal.h"

enum {
    MILD_CREATURES_RADIUS = 25,
    NO_CREATURES_RADIUS = 15,
    MILD_DOSES_RADIUS = 6,
    NO_DOSES_RADIUS = 2,

    FIRST_DOSE_DIST = 3,
    FIRST_DOSE_STRENGTH = 70,
    FIRST_DOSE_ROOM = 2,
    FIRST_DOSE_DRAWS = 100,
    FOOD_RADIUS = 5,
    FOOD_MAX = 3,
    FOOD_DRAWS = 50,
};

static void remove_creatures(sim_t *sim) {
    for (int32_t i = 0; i < sim->awake.count; i++) {
        creature_t *creature = &sim->awake.all[i];
        bool mild = creature->kind == CREATURE_SHADOWS || creature->kind == CREATURE_VOICES;
        if (point_dist(creature->at, sim->player.at) <=
            (mild ? NO_CREATURES_RADIUS : MILD_CREATURES_RADIUS)) {
            population_kill(sim, creature);
        }
    }
    population_sweep(sim);
}

static void remove_items(chunk_t *chunk, point_t start) {
    for (int32_t i = chunk->item_count - 1; i >= 0; i--) {
        item_t item = chunk->items[i];
        int32_t radius = item.kind == ITEM_FOOD   ? 0
                         : item.kind == ITEM_DOSE ? NO_DOSES_RADIUS
                                                  : MILD_DOSES_RADIUS;
        if (point_dist(item.at, start) <= radius) {
            chunk_remove_item(chunk, item.at);
        }
    }
}

static bool has_dose_within(world_t *world, point_t centre, int32_t radius) {
    chunk_span_t span = chunk_span_around(centre, radius);
    FOR_EACH_ORIGIN (origin, span) {
        const chunk_t *chunk = world_chunk(world, origin);
        for (int32_t i = 0; i < chunk->item_count; i++) {
            const item_t *item = &chunk->items[i];
            if (item->kind != ITEM_FOOD && point_dist(item->at, centre) <= radius) {
                return true;
            }
        }
    }
    return false;
}

// False unless the cell was empty floor.
static bool add_item(sim_t *sim, item_t item) {
    chunk_t *chunk = world_chunk(&sim->world, item.at);
    if (!is_free(sim, item.at) || chunk_item_at(chunk, item.at)) {
        return false;
    }
    chunk->items[chunk->item_count++] = item;
    return true;
}

static void add_first_dose(sim_t *sim) {
    for (int draw = 0; draw < FIRST_DOSE_DRAWS; draw++) {
        point_t at = point_add(sim->player.at, RANDOM_OFFSET(&sim->rng, FIRST_DOSE_DIST));
        if (point_dist(at, sim->player.at) == FIRST_DOSE_DIST &&
            !has_dose_within(&sim->world, at, FIRST_DOSE_ROOM) &&
            add_item(sim, (item_t){.at = at, .kind = ITEM_DOSE, .strength = FIRST_DOSE_STRENGTH})) {
            return;
        }
    }
}

static void add_food(sim_t *sim) {
    int32_t wanted = RNG_RANGE(&sim->rng, 1, FOOD_MAX);
    item_t food = {.kind = ITEM_FOOD, .strength = item_rules[ITEM_FOOD].min_strength};
    for (int draw = 0; draw < FOOD_DRAWS && wanted > 0; draw++) {
        food.at = point_add(sim->player.at, RANDOM_OFFSET(&sim->rng, FOOD_RADIUS));
        wanted -= add_item(sim, food);
    }
}

void start_clearing(sim_t *sim) {
    point_t start = sim->player.at;
    bitmap_clear(&world_chunk(&sim->world, start)->trees, start);
    remove_creatures(sim);
    chunk_span_t span = chunk_span_around(start, MILD_DOSES_RADIUS);
    FOR_EACH_ORIGIN (origin, span) {
        remove_items(world_chunk(&sim->world, origin), start);
    }
    add_first_dose(sim);
    add_food(sim);
}
