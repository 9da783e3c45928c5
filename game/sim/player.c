// What the player does with one AP, by choice or not, and what monsters do to the player.
#include "sim/internal.h"
#include "sim/memory.h"

enum {
    HUNGER_NOURISHMENT = 3,
    SHADOWS_PANIC = 3,
    VOICES_STUN = 3,
    ANY_IRRESISTIBLE = -1,
};

// A blast is over before anything else happens, however slowly it is drawn.
static void blast(sim_t *sim, item_kind_t item) {
    point_t centre = sim->player.at;
    int32_t reach = item_rules[item].last_reach;
    sim_emit(sim, (event_t){.kind = EVENT_USED, .item = item, .at = centre});

    for (int32_t i = 0; i < sim->awake.count; i++) {
        creature_t *creature = &sim->awake.all[i];
        if (creature_rules[creature->kind].monster &&
            blast_effect(item, point_sub(creature->at, centre), reach) != BLAST_MISSES) {
            population_kill(sim, creature);
            sim_emit(
                sim,
                (event_t){.kind = EVENT_BLASTED, .creature = creature->kind, .at = creature->at});
        }
    }
    population_sweep(sim);

    for (point_t offset = {0, -reach}; offset.y <= reach; offset.y++) {
        for (offset.x = -reach; offset.x <= reach; offset.x++) {
            if (blast_effect(item, offset, reach) == BLAST_DESTROYS) {
                point_t cell = point_add(centre, offset);
                chunk_t *chunk = world_chunk(&sim->world, cell);
                bitmap_clear(&chunk->trees, cell);
                chunk_remove_item(chunk, cell);
            }
        }
    }
}

static void consume(sim_t *sim, dose_t dose) {
    blast(sim, dose.kind);
    mind_dose(sim, dose);
}

void player_store_dose(player_t *player, dose_t dose) {
    player->doses =
        memory_grow(player->doses, player->dose_count, &player->dose_capacity, sizeof dose);
    player->doses[player->dose_count++] = dose;
}

// Takes the oldest carried dose of a kind, or of any kind that the player cannot resist.
static bool take_dose(player_t *player, int kind, dose_t *dose) {
    for (int32_t i = 0; i < player->dose_count; i++) {
        *dose = player->doses[i];
        if (kind == ANY_IRRESISTIBLE ? lure_radius(dose->kind, player->will) > 0
                                     : dose->kind == kind) {
            player->dose_count--;
            memmove(&player->doses[i], &player->doses[i + 1],
                    (size_t)(player->dose_count - i) * sizeof *dose);
            return true;
        }
    }
    return false;
}

static bool use_item(sim_t *sim, item_kind_t kind) {
    dose_t dose;
    if (kind == ITEM_FOOD && sim->player.food > 0) {
        sim->player.food--;
        blast(sim, ITEM_FOOD);
        mind_nourish(sim, item_rules[ITEM_FOOD].min_strength);
        return true;
    }
    if (take_dose(&sim->player, (int)kind, &dose)) {
        consume(sim, dose);
        return true;
    }
    sim_emit(sim, (event_t){.kind = EVENT_ITEM_MISSING, .item = kind});
    return false;
}

static void pick_up(sim_t *sim) {
    player_t *player = &sim->player;
    chunk_t *chunk = world_chunk(&sim->world, player->at);
    const item_t *item = chunk_item_at(chunk, player->at);
    if (!item) {
        return;
    }
    dose_t taken = {.kind = item->kind, .strength = item->strength};
    chunk_remove_item(chunk, player->at);
    if (lure_radius(taken.kind, player->will) > 0) {
        consume(sim, taken);
        return;
    }
    if (taken.kind == ITEM_FOOD) {
        player->food = tally_add(player->food, 1);
    } else {
        player_store_dose(player, taken);
    }
    sim_emit(sim, (event_t){.kind = EVENT_PICKED_UP, .item = taken.kind});
}

static void count_anxiety_kill(sim_t *sim) {
    player_t *player = &sim->player;
    player->has_killed_anxiety = true;
    player->anxiety_counter += sim_bonus(sim) == BONUS_RESOLVE ? 2 : 1;
    if (player->anxiety_counter >= ANXIETY_COUNTER_MAX) {
        player->anxiety_counter = 0;
        if (player->will < WILL_MAX) {
            player->will++;
            sim_emit(sim, (event_t){.kind = EVENT_WILL_GAINED});
        }
    }
}

static void slay(sim_t *sim, creature_t *monster) {
    sim_emit(sim, (event_t){.kind = EVENT_KILLED, .creature = monster->kind, .at = monster->at});
    if (monster->kind == CREATURE_ANXIETY) {
        count_anxiety_kill(sim);
    } else if (monster->kind == CREATURE_HUNGER) {
        mind_nourish(sim, HUNGER_NOURISHMENT);
    }
    population_kill(sim, monster);
    population_sweep(sim);
}

static void bump(sim_t *sim, creature_t *creature) {
    event_t event = {.kind = EVENT_PERSON_BUMPED, .creature = creature->kind, .at = creature->at};
    switch (creature->kind) {
    case CREATURE_PERSON:
        if (!is_high(sim) && !sim_is_companion(sim, creature)) {
            sim->companion = (creature_ref_t){.set = true, .home = creature->home};
            event.kind = EVENT_COMPANION_JOINED;
        }
        sim_emit(sim, event);
        break;
    case CREATURE_FRIEND:
        sim_end(sim, ENDING_VICTORY, CREATURE_KIND_COUNT);
        break;
    case CREATURE_SIGNPOST:
        event.kind = EVENT_SIGNPOST_READ;
        sim_emit(sim, event);
        break;
    default:
        slay(sim, creature);
    }
}

// Steps onto a floor cell, or bumps whoever is there.
static void enter(sim_t *sim, point_t cell) {
    creature_t *occupant = population_wake_at(sim, cell);
    if (occupant) {
        bump(sim, occupant);
        return;
    }
    sim->player.at = cell;
    sim_emit(sim, (event_t){.kind = EVENT_MOVED, .at = cell});
    world_focus(&sim->world, cell);
    population_gather(sim);
    pick_up(sim);
}

// Takes the first override that applies. False if the player is free to choose.
static bool act_against_will(sim_t *sim) {
    player_t *player = &sim->player;
    dose_t dose;
    point_t cell;
    if (take_dose(player, ANY_IRRESISTIBLE, &dose)) {
        sim_emit(sim, (event_t){.kind = EVENT_COMPELLED, .item = dose.kind});
        consume(sim, dose);
        return true;
    }
    if (player->stun > 0) {
        sim_emit(sim, (event_t){.kind = EVENT_STUNNED});
        return true;
    }
    if (player->panic > 0) {
        sim_emit(sim, (event_t){.kind = EVENT_PANICKED});
        if (random_floor_neighbour(sim, player->at, &cell)) {
            enter(sim, cell);
        }
        return true;
    }
    const item_t *lure = lure_pull(sim, &cell);
    if (lure) {
        sim_emit(sim, (event_t){.kind = EVENT_PULLED, .item = lure->kind, .at = lure->at});
        enter(sim, cell);
    }
    return lure != NULL;
}

static bool obey(sim_t *sim, command_t command) {
    if (command >= COMMAND_EAT) {
        return use_item(sim, (item_kind_t)(command - COMMAND_EAT));
    }
    point_t cell = point_step(sim->player.at, (direction_t)command);
    if (world_has_tree(&sim->world, cell)) {
        sim_emit(sim, (event_t){.kind = EVENT_BLOCKED, .at = cell});
        return false;
    }
    enter(sim, cell);
    return true;
}

bool player_act(sim_t *sim, command_t command) {
    if (!act_against_will(sim) && !obey(sim, command)) {
        return false;
    }
    player_t *player = &sim->player;
    player->ap--;
    player->stun = int_max(0, player->stun - 1);
    player->panic = int_max(0, player->panic - 1);
    player->high_streak = is_high(sim) ? tally_add(player->high_streak, 1) : 0;
    player->longest_high_streak = int_max(player->longest_high_streak, player->high_streak);
    return true;
}

void player_suffer(sim_t *sim, const creature_t *attacker) {
    player_t *player = &sim->player;
    sim_emit(sim,
             (event_t){.kind = EVENT_ATTACKED, .creature = attacker->kind, .at = attacker->at});
    switch (attacker->kind) {
    case CREATURE_ANXIETY:
        player->will = int_max(0, player->will - 1);
        if (player->will == 0) {
            sim_end(sim, ENDING_BROKEN_WILL, CREATURE_ANXIETY);
        }
        break;
    case CREATURE_DEPRESSION:
        sim_end(sim, ENDING_SLAIN, CREATURE_DEPRESSION);
        break;
    case CREATURE_HUNGER:
        mind_bite(sim);
        break;
    case CREATURE_SHADOWS:
        player->panic = int_min(PANIC_MAX, player->panic + SHADOWS_PANIC);
        break;
    case CREATURE_VOICES:
        player->stun = int_min(STUN_MAX, player->stun + VOICES_STUN);
        break;
    }
}

int32_t player_max_ap(const sim_t *sim) {
    return sim_bonus(sim) == BONUS_SPEED ? 2 : 1;
}
