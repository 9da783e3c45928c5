// The life of a game, and the order of things within a turn.
#include "sim/internal.h"
#include "sim/memory.h"

enum {
    START_WILL = 2,
};

void sim_emit(sim_t *sim, event_t event) {
    if (sim->event_count < (event.kind == EVENT_BLASTED ? EVENTS_MAX / 2 : EVENTS_MAX)) {
        sim->events[sim->event_count++] = event;
    }
}

void sim_end(sim_t *sim, ending_t ending, creature_kind_t killer) {
    if (ending == ENDING_VICTORY || !sim->invincible) {
        sim->ending = (uint8_t)ending;
        sim->killer = (uint8_t)killer;
        sim_emit(sim, (event_t){.kind = EVENT_ENDED});
    }
}

void sim_explore(sim_t *sim) {
    world_mark_disc(&sim->world, MARK_EXPLORED, sim->player.at, sim_sight_radius(sim));
}

bool random_floor_neighbour(sim_t *sim, point_t cell, point_t *neighbour) {
    uint32_t floor = world_neighbours(&sim->world, cell).floor;
    if (!floor) {
        return false;
    }
    for (int32_t skip = RNG_RANGE(&sim->rng, 0, __builtin_popcount(floor) - 1); skip > 0; skip--) {
        floor &= floor - 1;
    }
    *neighbour = point_step(cell, (direction_t)__builtin_ctz(floor));
    return true;
}

void sim_start(sim_t *sim, uint64_t seed, bool invincible) {
    rng_tracer_t tracer = sim->rng.tracer;
    sim_free(sim);
    sim_trace(sim, tracer);
    sim->invincible = invincible;
    sim->killer = CREATURE_KIND_COUNT;
    sim->rng.state = rng_scramble(~seed);
    sim->player = (player_t){
        .ap = 1,
        .will = START_WILL,
        .mind_state = MIND_WITHDRAWAL,
        .mind = mind_rules[MIND_WITHDRAWAL].max * MIND_POINT,
    };
    sim->world.seed = seed;
    world_focus(&sim->world, sim->player.at);
    population_gather(sim);
    start_clearing(sim);
    sim_explore(sim);
    sim_emit(sim, (event_t){.kind = EVENT_STARTED});
}

static void end_turn(sim_t *sim) {
    mind_end_turn(sim);
    if (sim->ending != ENDING_NONE) {
        return;
    }
    sim->player.ap = player_max_ap(sim);
    creatures_refill(sim);
    sim->turn = tally_add(sim->turn, 1);
    friend_appear_if_due(sim);
}

void sim_step(sim_t *sim, command_t command) {
    sim->event_count = 0;
    if (command == COMMAND_NEW_GAME) {
        sim_start(sim, rng_next(&(rng_t){.state = sim->world.seed}), sim->invincible);
        return;
    }
    if (sim->ending != ENDING_NONE || !player_act(sim, command)) {
        return;
    }
    sim_explore(sim); // sight only shrinks during the rest of a turn
    friend_appear_if_due(sim);

    bool creatures_have_ap = true;
    while (creatures_have_ap && sim->ending == ENDING_NONE) {
        creatures_have_ap = creatures_act(sim);
        if (sim->player.ap > 0) {
            return;
        }
    }
    if (sim->ending == ENDING_NONE) {
        end_turn(sim);
    }
}

void sim_free(sim_t *sim) {
    world_clear(&sim->world);
    free(sim->awake.all);
    free(sim->player.doses);
    *sim = (sim_t){0};
}

void sim_move(sim_t *to, sim_t *from) {
    rng_tracer_t tracer = to->rng.tracer;
    sim_free(to);
    *to = *from;
    *from = (sim_t){0};
    sim_trace(to, tracer);
}

void sim_copy(sim_t *to, const sim_t *from) {
    const player_t *player = &from->player;
    sim_t copy = *from;
    copy.world = world_copy(&from->world);
    copy.awake = creature_list_copy(&from->awake);
    copy.player.doses = memory_copy(player->doses, (size_t)player->dose_count, sizeof(dose_t));
    copy.player.dose_capacity = player->dose_count;
    sim_move(to, &copy);
}

void sim_trace(sim_t *sim, rng_tracer_t tracer) {
    sim->rng.tracer = tracer;
    sim->world.tracer = tracer;
}

int32_t sim_sight_radius(const sim_t *sim) {
    const mind_rule_t *rule = &mind_rules[sim->player.mind_state];
    return sim->player.mind < rule->dims_below * MIND_POINT ? rule->dim_sight : rule->sight;
}

bool sim_in_sight(const sim_t *sim, point_t cell) {
    int64_t radius = sim_sight_radius(sim);
    return point_d2(cell, sim->player.at) < radius * radius;
}

int32_t sim_carried(const sim_t *sim, item_kind_t item) {
    int32_t count = item == ITEM_FOOD ? sim->player.food : 0;
    for (int32_t i = 0; i < sim->player.dose_count; i++) {
        count += sim->player.doses[i].kind == item;
    }
    return count;
}

bool sim_is_companion(const sim_t *sim, const creature_t *creature) {
    return sim->companion.set && creature->kind == CREATURE_PERSON &&
           point_equal(creature->home, sim->companion.home);
}

bonus_t sim_bonus(const sim_t *sim) {
    for (int32_t i = 0; sim->companion.set && i < sim->awake.count; i++) {
        const creature_t *creature = &sim->awake.all[i];
        if (sim_is_companion(sim, creature) && is_simulated(sim, creature)) {
            return creature->bonus;
        }
    }
    return BONUS_NONE;
}
