// Where creatures are stored: awake in one list near the player, or asleep in their chunks.
#include "sim/internal.h"
#include "sim/visit.h"

static void wake(sim_t *sim, chunk_t *chunk, int32_t index) {
    const creature_t *creature = &chunk->sleepers.all[index];
    sim->world.dormant_creatures -= creature_hash(creature);
    creature_list_add(&sim->awake, creature);
    creature_list_remove(&chunk->sleepers, index);
}

static void put_to_sleep(sim_t *sim, int32_t index) {
    const creature_t *creature = &sim->awake.all[index];
    creature_list_add(&world_chunk(&sim->world, creature->at)->sleepers, creature);
    sim->world.dormant_creatures += creature_hash(creature);
    creature_list_remove(&sim->awake, index);
}

void population_gather(sim_t *sim) {
    for (int32_t i = sim->awake.count - 1; i >= 0; i--) {
        if (!is_simulated(sim, &sim->awake.all[i])) {
            put_to_sleep(sim, i);
        }
    }
    chunk_span_t span = chunk_span_around(sim->player.at, SIMULATED_RADIUS);
    FOR_EACH_ORIGIN (origin, span) {
        chunk_t *chunk = world_chunk(&sim->world, origin);
        for (int32_t i = chunk->sleepers.count - 1; i >= 0; i--) {
            if (is_simulated(sim, &chunk->sleepers.all[i])) {
                wake(sim, chunk, i);
            }
        }
    }
}

static int32_t index_at(const creature_list_t *list, point_t cell) {
    int32_t index = list->count - 1;
    while (index >= 0 && !point_equal(list->all[index].at, cell)) {
        index--;
    }
    return index;
}

creature_t *population_wake_at(sim_t *sim, point_t cell) {
    chunk_t *chunk = world_chunk(&sim->world, cell);
    if (!bitmap_get(&chunk->occupied, cell)) {
        return NULL;
    }
    int32_t index = index_at(&chunk->sleepers, cell);
    if (index >= 0) {
        wake(sim, chunk, index);
    }
    index = index_at(&sim->awake, cell);
    return index >= 0 ? &sim->awake.all[index] : NULL;
}

const creature_t *sim_creature_at(const sim_t *sim, point_t cell) {
    const chunk_t *chunk = world_find(&sim->world, cell);
    if (!chunk || !bitmap_get(&chunk->occupied, cell)) {
        return NULL;
    }
    int32_t index = index_at(&sim->awake, cell);
    if (index >= 0) {
        return &sim->awake.all[index];
    }
    index = index_at(&chunk->sleepers, cell);
    return index >= 0 ? &chunk->sleepers.all[index] : NULL;
}

void population_add(sim_t *sim, const creature_t *creature) {
    bitmap_set(&world_chunk(&sim->world, creature->at)->occupied, creature->at);
    creature_list_add(&sim->awake, creature);
}

void population_move(sim_t *sim, creature_t *creature, point_t to) {
    bitmap_set(&world_chunk(&sim->world, to)->occupied, to);
    bitmap_clear(&world_chunk(&sim->world, creature->at)->occupied, creature->at);
    creature->at = to;
}

void population_kill(sim_t *sim, creature_t *creature) {
    bitmap_clear(&world_chunk(&sim->world, creature->at)->occupied, creature->at);
    creature->dead = true;
}

void population_sweep(sim_t *sim) {
    for (int32_t i = sim->awake.count - 1; i >= 0; i--) {
        if (sim->awake.all[i].dead) {
            creature_list_remove(&sim->awake, i);
        }
    }
}
