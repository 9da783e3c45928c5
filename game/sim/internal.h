// What the files of game/sim ask of one another. Only they and their tests include this.
#ifndef COMEDOWN_SIM_INTERNAL_H
#define COMEDOWN_SIM_INTERNAL_H

#include "sim/sim.h"

enum {
    TALLY_MAX = 1000000000, // where the counts that only rise stop
};

static inline int32_t tally_add(int32_t tally, int32_t gain) {
    return int_min(tally + gain, TALLY_MAX);
}

static inline bool is_simulated(const sim_t *sim, const creature_t *creature) {
    return point_within(creature->at, sim->player.at, SIMULATED_RADIUS);
}

static inline bool is_high(const sim_t *sim) {
    return sim->player.mind_state == MIND_HIGH;
}

// Floor with nobody on it.
static inline bool is_free(sim_t *sim, point_t cell) {
    return !world_has_tree(&sim->world, cell) && !world_has_creature(&sim->world, cell) &&
           !point_equal(cell, sim->player.at);
}

// Two statements, because C leaves open the order in which arguments are evaluated.
static inline point_t random_offset_at(rng_t *rng, int32_t reach, const char *file, int line,
                                       const char *function) {
    int32_t dx = rng_range_at(rng, -reach, reach, file, line, function);
    int32_t dy = rng_range_at(rng, -reach, reach, file, line, function);
    return (point_t){dx, dy};
}

// An offset of up to `reach` on each axis.
#define RANDOM_OFFSET(rng, reach) random_offset_at(rng, reach, RNG_SITE)

// sim.c
void sim_emit(sim_t *sim, event_t event);
void sim_end(sim_t *sim, ending_t ending, creature_kind_t killer); // the invincible only win
void sim_explore(sim_t *sim);
bool random_floor_neighbour(sim_t *sim, point_t cell, point_t *neighbour); // false if none

// start.c
void start_clearing(sim_t *sim);

// population.c
void population_gather(sim_t *sim); // wakes those near the player, and lets the others sleep
creature_t *population_wake_at(sim_t *sim, point_t cell); // NULL if nobody is there
void population_add(sim_t *sim, const creature_t *creature);
void population_move(sim_t *sim, creature_t *creature, point_t to);
void population_kill(sim_t *sim, creature_t *creature);
void population_sweep(sim_t *sim); // removes the dead, which moves the living in memory

// player.c
bool player_act(sim_t *sim, command_t command); // false if it was free
void player_suffer(sim_t *sim, const creature_t *attacker);
void player_store_dose(player_t *player, dose_t dose);
int32_t player_max_ap(const sim_t *sim);

// mind.c
void mind_nourish(sim_t *sim, int32_t points);
void mind_bite(sim_t *sim);
void mind_dose(sim_t *sim, dose_t dose);
void mind_end_turn(sim_t *sim);

// lure.c
const item_t *lure_pull(sim_t *sim, point_t *step); // the dose that pulls the player, or NULL

// ai.c
bool creatures_act(sim_t *sim); // one round; true if any has AP left
void creatures_refill(sim_t *sim);

// friend.c
void friend_appear_if_due(sim_t *sim);
void friend_leave(sim_t *sim);

#endif
