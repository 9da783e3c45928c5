#include "sim/invariants.h"

#include <stdarg.h>
#include <stdio.h> // for vsnprintf alone
#include <stdlib.h>

#include "sim/internal.h"
#include "sim/visit.h"

enum {
    AWAKE_RADIUS = SIMULATED_RADIUS + 1, // a creature may have just stepped out
};

#define ONE_PER_CELL "a cell holds one creature at most"
#define ON_FLOOR "everything stands on the floor of a known chunk"
#define IN_RANGE "values stay in range"
#define REFERENCES_ALIVE "references are alive"

__attribute__((cold, format(printf, 3, 4))) static bool
violate(violation_t *violation, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(violation->details, sizeof violation->details, format, arguments);
    va_end(arguments);
    violation->rule = rule;
    return false;
}

__attribute__((cold)) static bool blame(violation_t *violation, const char *rule,
                                        const creature_t *creature, const char *fault) {
    const char *kind = creature_names[int_min(creature->kind, CREATURE_KIND_COUNT)];
    return violate(violation, rule, "creatures: the %s at x %d, y %d %s", kind, creature->at.x,
                   creature->at.y, fault);
}

typedef struct {
    visitor_t visitor;
    violation_t *violation;
    bool holds;
} range_check_t;

static void check_range(visitor_t *visitor, const field_t *field) {
    range_check_t *check = (range_check_t *)visitor;
    if (field->type != FIELD_NUMBER && field->type != FIELD_CHOICE) {
        return;
    }
    int32_t value =
        field->type == FIELD_NUMBER ? *(int32_t *)field->value : *(uint8_t *)field->value;
    if (value < field->low || value > field->high) {
        check->holds = violate(check->violation, IN_RANGE, "player.%s is %d, outside %d to %d",
                               field->name, value, field->low, field->high);
    }
}

static bool check_player(const sim_t *sim, violation_t *violation) {
    const player_t *player = &sim->player;
    range_check_t ranges = {.visitor.field = check_range, .violation = violation, .holds = true};
    player_visit(player, &ranges.visitor);
    if (!ranges.holds) {
        return false;
    }
    if (player->ap == 0 && sim->ending == ENDING_NONE) {
        return violate(violation, IN_RANGE, "player.ap is 0, but the game waits for a command");
    }
    const chunk_t *chunk = world_find(&sim->world, player->at);
    if (!chunk || bitmap_get(&chunk->trees, player->at)) {
        return violate(violation, ON_FLOOR, "player.x and player.y (%d, %d) are %s", player->at.x,
                       player->at.y, chunk ? "inside a tree" : "in no chunk");
    }
    if (bitmap_get(&chunk->occupied, player->at)) {
        return violate(violation, ONE_PER_CELL, "player.x and player.y (%d, %d) are on a creature",
                       player->at.x, player->at.y);
    }
    return true;
}

static bool check_creature(const creature_t *creature, const chunk_t *chunk,
                           violation_t *violation) {
    if (!chunk || bitmap_get(&chunk->trees, creature->at)) {
        return blame(violation, ON_FLOOR, creature, chunk ? "is inside a tree" : "is in no chunk");
    }
    if (creature->ap < 0 || creature->ap > AP_MAX) {
        return blame(violation, IN_RANGE, creature, "has an ap out of range");
    }
    if ((creature->kind == CREATURE_PERSON) != (creature->bonus != BONUS_NONE)) {
        return blame(violation, IN_RANGE, creature,
                     "has the wrong bonus: only people have one, and all do");
    }
    if (creature_is_landmark(creature) &&
        (creature->ap > 0 || !point_equal(creature->at, creature->home))) {
        return blame(violation, "the friend never moves", creature,
                     "has ap, or is not at home_x, home_y");
    }
    return true;
}

static bool check_awake(const sim_t *sim, violation_t *violation) {
    uint64_t taken[2 * AWAKE_RADIUS + 1] = {[AWAKE_RADIUS] = UINT64_C(1) << AWAKE_RADIUS};
    for (int32_t i = 0; i < sim->awake.count; i++) {
        const creature_t *creature = &sim->awake.all[i];
        if (point_dist(creature->at, sim->player.at) > AWAKE_RADIUS) {
            return blame(violation, "only creatures nearby are awake", creature, "is awake");
        }
        point_t offset = point_sub(creature->at, sim->player.at);
        uint64_t bit = UINT64_C(1) << (offset.x + AWAKE_RADIUS);
        if (taken[offset.y + AWAKE_RADIUS] & bit) {
            return blame(violation, ONE_PER_CELL, creature, "shares its cell");
        }
        taken[offset.y + AWAKE_RADIUS] |= bit;

        const chunk_t *chunk = world_find(&sim->world, creature->at);
        if (!check_creature(creature, chunk, violation)) {
            return false;
        }
        if (!bitmap_get(&chunk->occupied, creature->at)) {
            return blame(violation, "the map knows who stands where", creature, "is not on it");
        }
    }
    return true;
}

static bool check_story(const sim_t *sim, violation_t *violation) {
    if (sim->friend.set) {
        const creature_t *friend = sim_creature_at(sim, sim->friend.home);
        if (!friend || friend->kind != CREATURE_FRIEND) {
            return violate(violation, REFERENCES_ALIVE, "friend: there is none at x %d, y %d",
                           sim->friend.home.x, sim->friend.home.y);
        }
    }
    if (is_high(sim) && (sim->friend.set || sim->companion.set)) {
        return violate(violation, "nobody stays with a High player",
                       "%s is set, but player.mind_state is high",
                       sim->friend.set ? "friend" : "companion");
    }
    return true;
}

bool sim_check_step(const sim_t *sim, point_t before, violation_t *violation) {
    point_t at = sim->player.at;
    if (point_d2(before, at) > 2) {
        return violate(violation, "a step moves one cell at most",
                       "the player went from %d, %d to %d, %d", before.x, before.y, at.x, at.y);
    }
    return check_player(sim, violation) && check_awake(sim, violation) &&
           check_story(sim, violation);
}

static bool check_items(const sim_t *sim, const chunk_t *chunk, violation_t *violation) {
    for (int32_t i = 0; i < chunk->item_count; i++) {
        const item_t *item = &chunk->items[i];
        const char *fault = NULL;
        if (!point_equal(chunk_origin(item->at), chunk->origin)) {
            fault = "is outside its chunk";
        } else if (bitmap_get(&chunk->trees, item->at)) {
            fault = "is inside a tree";
        } else if (chunk_item_at(chunk, item->at) != item) {
            fault = "lies on another item";
        } else if (point_equal(item->at, sim->player.at)) {
            fault = "lies under the player";
        }
        if (fault) {
            return violate(violation, "an item lies alone on the floor",
                           "chunks.items: the %s at x %d, y %d %s", item_names[item->kind],
                           item->at.x, item->at.y, fault);
        }
    }
    return true;
}

// Adds a chunk's creatures to the map of those seen so far.
static bool check_occupants(const creature_list_t *list, const chunk_t *chunk, bitmap_t *seen,
                            violation_t *violation) {
    for (int32_t i = 0; i < list->count; i++) {
        const creature_t *creature = &list->all[i];
        if (!point_equal(chunk_origin(creature->at), chunk->origin)) {
            continue;
        }
        if (bitmap_get(seen, creature->at)) {
            return blame(violation, ONE_PER_CELL, creature, "shares its cell");
        }
        bitmap_set(seen, creature->at);
        if (!check_creature(creature, chunk, violation)) {
            return false;
        }
    }
    return true;
}

static bool check_chunk(const sim_t *sim, const chunk_t *chunk, violation_t *violation) {
    bitmap_t seen = {0};
    bool near = chunk_span_holds(chunk_span_around(sim->player.at, AWAKE_RADIUS), chunk->origin);
    if (!check_items(sim, chunk, violation) ||
        !check_occupants(&chunk->sleepers, chunk, &seen, violation) ||
        (near && !check_occupants(&sim->awake, chunk, &seen, violation))) {
        return false;
    }
    for (int y = 0; y < CHUNK_SIZE; y++) {
        if (seen.rows[y] != chunk->occupied.rows[y]) {
            return violate(violation, "the map knows who stands where",
                           "chunks: row %d of the one at x %d, y %d is wrong", y, chunk->origin.x,
                           chunk->origin.y);
        }
    }
    return true;
}

static bool holds_companion(const sim_t *sim, const creature_list_t *list) {
    for (int32_t i = 0; sim->companion.set && i < list->count; i++) {
        if (sim_is_companion(sim, &list->all[i])) {
            return true;
        }
    }
    return false;
}

bool sim_check_whole(const sim_t *sim, violation_t *violation) {
    if (!sim_check_step(sim, sim->player.at, violation)) {
        return false;
    }
    for (int32_t i = 0; i < sim->player.dose_count; i++) {
        if (sim->player.doses[i].kind == ITEM_FOOD) {
            return violate(violation, IN_RANGE, "player.doses[%d].kind is food", i);
        }
    }
    const world_t *world = &sim->world;
    uint64_t chunks = 0;
    uint64_t creatures = 0;
    bool companion_found = holds_companion(sim, &sim->awake);
    for (int32_t slot = 0; slot < world->slot_count; slot++) {
        const chunk_t *chunk = world->slots[slot];
        if (!chunk) {
            continue;
        }
        if (!check_chunk(sim, chunk, violation)) {
            return false;
        }
        chunks += chunk_span_holds(world->focus, chunk->origin) ? 0 : chunk_hash(chunk);
        creatures += creature_list_hash(&chunk->sleepers);
        companion_found |= holds_companion(sim, &chunk->sleepers);
    }
    if (sim->companion.set && !companion_found) {
        return violate(violation, REFERENCES_ALIVE, "companion: no person came from x %d, y %d",
                       sim->companion.home.x, sim->companion.home.y);
    }
    if (chunks != world->dormant_chunks || creatures != world->dormant_creatures) {
        return violate(violation, "what is dormant does not change", "%s far from the player did",
                       chunks != world->dormant_chunks ? "a chunk" : "a creature");
    }
    return true;
}

// What the rules take for granted of a creature, since they could not have made it otherwise.
static bool check_past(const sim_t *sim, const creature_t *creature, violation_t *violation) {
    if (!world_find(&sim->world, creature->home)) {
        return blame(violation, ON_FLOOR, creature, "has its home_x, home_y in no chunk");
    }
    if (creature->kind == CREATURE_FRIEND &&
        !(sim->friend.set && point_equal(sim->friend.home, creature->home))) {
        return blame(violation, REFERENCES_ALIVE, creature, "is not the one that `friend` names");
    }
    if (creature->summoned && point_dist(creature->summons, creature->at) > SIMULATED_RADIUS) {
        return blame(violation, IN_RANGE, creature, "has its summons_x, summons_y out of earshot");
    }
    point_t cell = creature->at;
    for (uint32_t i = 0; i < creature->route.length; i++) {
        cell = point_step(cell, route_peek(&creature->route, i));
        const chunk_t *chunk = world_find(&sim->world, cell);
        if (!chunk || bitmap_get(&chunk->trees, cell)) {
            return blame(violation, ON_FLOOR, creature, "has a route that leaves the floor");
        }
    }
    return true;
}

static bool check_identities(const sim_t *sim, violation_t *violation) {
    int32_t count = 0;
    const creature_t **all = sim_creatures(sim, &count);
    bool holds = true;
    for (int32_t i = 1; holds && i < count; i++) {
        if (point_equal(all[i]->home, all[i - 1]->home) &&
            creature_is_landmark(all[i]) == creature_is_landmark(all[i - 1])) {
            holds = blame(violation, "each creature has its own home", all[i],
                          "has the home_x, home_y of another");
        }
    }
    free(all);
    return holds;
}

bool sim_adopt(sim_t *sim, violation_t *violation) {
    for (int32_t i = 0; i < sim->awake.count; i++) {
        const creature_t *creature = &sim->awake.all[i];
        if (!check_creature(creature, world_find(&sim->world, creature->at), violation) ||
            !check_past(sim, creature, violation)) {
            return false;
        }
        if (world_has_creature(&sim->world, creature->at)) {
            return blame(violation, ONE_PER_CELL, creature, "shares its cell");
        }
        bitmap_set(&world_chunk(&sim->world, creature->at)->occupied, creature->at);
    }
    if (!check_identities(sim, violation) || !check_player(sim, violation)) {
        return false;
    }
    world_focus(&sim->world, sim->player.at);
    population_gather(sim);
    return sim_check_whole(sim, violation);
}
