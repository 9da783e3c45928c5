// What monsters and people do with their AP, and in which order.
#include "sim/internal.h"
#include "sim/search.h"

enum {
    CHASE_RADIUS = 5,
    PACK_RADIUS = 15,
    WANDER_MIN = 3,
    WANDER_MAX = 8,
    FOLLOW_MIN = 2,
    FOLLOW_MAX = 3,
    DRAWS = 10,
    STANDS_STILL_D2 = 9,
    HIGH_PERSON_AP = 2,

    SIMULATED_SIDE = 2 * SIMULATED_RADIUS + 1,
    ACTORS_MAX = SIMULATED_SIDE * SIMULATED_SIDE,
};

static void plan(sim_t *sim, creature_t *creature, point_t goal) {
    search_t search = {
        .from = creature->at,
        .to = goal,
        .max_expansions = ROUTE_EXPANSIONS,
        .around_creatures = creature->kind == CREATURE_PERSON,
        .player = sim->player.at,
    };
    search_route(&sim->world, &search, &creature->route);
}

static inline point_t next_cell(const creature_t *creature) {
    return point_step(creature->at, route_peek(&creature->route, 0));
}

static inline bool way_is_clear(sim_t *sim, const creature_t *creature) {
    if (creature->route.length == 0) {
        return false;
    }
    point_t next = next_cell(creature);
    return !world_has_creature(&sim->world, next) && !point_equal(next, sim->player.at);
}

// False if the AP was wasted.
static inline bool follow_route(sim_t *sim, creature_t *creature) {
    if (!way_is_clear(sim, creature)) {
        return false;
    }
    population_move(sim, creature, next_cell(creature));
    route_pop(&creature->route);
    return true;
}

// Two that meet head-on would wait for ever, so one that is blocked looks for another way to the
// same place, and gives the place up if it finds none.
static void find_way_round(sim_t *sim, creature_t *creature) {
    point_t goal = creature->at;
    for (uint32_t i = 0; i < creature->route.length; i++) {
        goal = point_step(goal, route_peek(&creature->route, i));
    }
    plan(sim, creature, goal);
    if (!way_is_clear(sim, creature)) {
        creature->route = (route_t){0};
    }
}

static int32_t shorter_axis(point_t offset) {
    return int_min(int_abs(offset.x), int_abs(offset.y));
}

static bool pick_destination(sim_t *sim, point_t from, point_t *goal) {
    for (int draw = 0; draw < DRAWS; draw++) {
        point_t offset = RANDOM_OFFSET(&sim->rng, WANDER_MAX);
        *goal = point_add(from, offset);
        if (shorter_axis(offset) >= WANDER_MIN && !world_has_tree(&sim->world, *goal)) {
            return true;
        }
    }
    return random_floor_neighbour(sim, from, goal);
}

static void forget_summons(creature_t *creature) {
    creature->summoned = false;
    creature->summons = (point_t){0, 0};
}

static void wander(sim_t *sim, creature_t *creature) {
    point_t goal;
    if (creature->summoned) {
        plan(sim, creature, creature->summons);
        forget_summons(creature);
    } else if (creature->route.length == 0 && pick_destination(sim, creature->at, &goal)) {
        plan(sim, creature, goal);
    }
    if (!follow_route(sim, creature) && creature->route.length > 0) {
        find_way_round(sim, creature);
    }
}

static void call_pack(sim_t *sim, const creature_t *caller) {
    for (int32_t i = 0; i < sim->awake.count; i++) {
        creature_t *other = &sim->awake.all[i];
        if (other->kind == CREATURE_HUNGER && other != caller &&
            point_dist(other->at, caller->at) <= PACK_RADIUS) {
            other->summoned = true;
            other->summons = sim->player.at;
        }
    }
}

static void monster_act(sim_t *sim, creature_t *monster) {
    int32_t dist = point_dist(monster->at, sim->player.at);
    if (dist > CHASE_RADIUS) {
        wander(sim, monster);
        return;
    }
    if (monster->kind == CREATURE_HUNGER) {
        forget_summons(monster);
        call_pack(sim, monster);
    }
    if (dist > 1) {
        plan(sim, monster, sim->player.at);
        follow_route(sim, monster);
        return;
    }
    player_suffer(sim, monster);
    if (creature_rules[monster->kind].dies_attacking) {
        population_kill(sim, monster);
    }
}

static void accompany(sim_t *sim, creature_t *companion) {
    for (int draw = 0; draw < DRAWS; draw++) {
        point_t offset = RANDOM_OFFSET(&sim->rng, FOLLOW_MAX);
        point_t goal = point_add(sim->player.at, offset);
        if (shorter_axis(offset) >= FOLLOW_MIN && is_free(sim, goal)) {
            plan(sim, companion, goal);
            follow_route(sim, companion);
            return;
        }
    }
}

static void act(sim_t *sim, creature_t *creature) {
    if (creature_rules[creature->kind].monster) {
        monster_act(sim, creature);
    } else if (sim_is_companion(sim, creature)) {
        accompany(sim, creature);
    } else if (is_high(sim) || point_d2(creature->at, sim->player.at) > STANDS_STILL_D2) {
        wander(sim, creature);
    }
}

// A creature's place in a round: the lowest key acts first.
typedef struct {
    uint32_t key;
    int32_t index;
} actor_t;

enum {
    KEY_BITS = 24,
    BUCKET_BITS = 6,
};

// Packs most AP, then lowest d2, x and y. No two creatures share a cell, so none share a key.
static uint32_t order_key(const creature_t *creature, point_t player) {
    point_t offset = point_sub(creature->at, player);
    return (uint32_t)(creature->ap < AP_MAX) << 23 |
           (uint32_t)point_d2(creature->at, player) << 12 |
           (uint32_t)(offset.x + SIMULATED_RADIUS) << 6 | (uint32_t)(offset.y + SIMULATED_RADIUS);
}

// A counting sort on the top of the key leaves an insertion sort almost nothing to do.
static void sort_actors(const actor_t *actors, int32_t count, actor_t *sorted) {
    uint16_t starts[(1 << BUCKET_BITS) + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        starts[(actors[i].key >> (KEY_BITS - BUCKET_BITS)) + 1]++;
    }
    for (int bucket = 0, total = 0; bucket < 1 << BUCKET_BITS; bucket++) {
        total += starts[bucket];
        starts[bucket] = (uint16_t)total;
    }
    for (int32_t i = 0; i < count; i++) {
        sorted[starts[actors[i].key >> (KEY_BITS - BUCKET_BITS)]++] = actors[i];
    }
    for (int32_t i = 1; i < count; i++) {
        actor_t actor = sorted[i];
        int32_t slot = i;
        for (; slot > 0 && actor.key < sorted[slot - 1].key; slot--) {
            sorted[slot] = sorted[slot - 1];
        }
        sorted[slot] = actor;
    }
}

bool creatures_act(sim_t *sim) {
    actor_t actors[ACTORS_MAX];
    actor_t order[ACTORS_MAX];
    int32_t count = 0;
    for (int32_t i = 0; i < sim->awake.count; i++) {
        const creature_t *creature = &sim->awake.all[i];
        if (creature->ap > 0 && is_simulated(sim, creature)) {
            actors[count++] = (actor_t){order_key(creature, sim->player.at), i};
        }
    }
    sort_actors(actors, count, order);

    bool ap_left = false;
    for (int32_t i = 0; i < count && sim->ending == ENDING_NONE; i++) {
        creature_t *creature = &sim->awake.all[order[i].index];
        creature->ap--;
        ap_left |= creature->ap > 0;
        act(sim, creature);
    }
    population_sweep(sim);
    return ap_left;
}

void creatures_refill(sim_t *sim) {
    int32_t person_ap = is_high(sim) ? HIGH_PERSON_AP : player_max_ap(sim);
    for (int32_t i = 0; i < sim->awake.count; i++) {
        creature_t *creature = &sim->awake.all[i];
        if (is_simulated(sim, creature)) {
            creature->ap =
                creature->kind == CREATURE_PERSON ? person_ap : creature_rules[creature->kind].ap;
        }
    }
}
