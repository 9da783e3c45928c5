// Writes the files that the format's tests are made from.
//
//     samples world SAVE        a world built by hand, with every kind of piece
//     samples game REPLAY SAVE  a sitting with every kind of line, and where it ended
#include <stdio.h>
#include <stdlib.h>

#include "sim/internal.h"
#include "sim/invariants.h"
#include "store/save.h"
#include "store/session.h"

static problem_t problem;

static void require(bool done) {
    if (!done) {
        fprintf(stderr, "samples: %s\n", problem.text);
        exit(2);
    }
}

static void add_chunks(world_t *world) {
    chunk_span_t span = chunk_span_around((point_t){0, 0}, SIMULATED_RADIUS);
    FOR_EACH_ORIGIN (origin, span) {
        chunk_t chunk = {.origin = origin};
        chunk.trees.rows[20] = 0x80000001;
        chunk.explored.rows[1] = 0x0000ffff;
        chunk.lit.rows[31] = 0x00c0ffee;
        for (int kind = 0; origin.x == 0 && origin.y == 0 && kind < ITEM_KIND_COUNT; kind++) {
            chunk.items[chunk.item_count++] =
                (item_t){.at = {kind, 10}, .kind = (uint8_t)kind, .strength = 20 + 50 * kind};
        }
        world_insert(world, &chunk);
    }
}

static void add_creatures(sim_t *sim) {
    for (int kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        creature_t creature = {.kind = (uint8_t)kind, .at = {4 * kind - 9, -31}};
        creature.home = creature.at;
        if (!creature_is_landmark(&creature)) {
            creature.at.y = -kind - 7;
            creature.ap = kind % (AP_MAX + 1);
        }
        if (kind == CREATURE_PERSON) {
            creature.bonus = BONUS_STAMINA;
            sim->companion = (creature_ref_t){true, creature.home};
        } else if (kind == CREATURE_FRIEND) {
            sim->friend = (creature_ref_t){true, creature.home};
        } else if (kind == CREATURE_HUNGER) {
            creature.summoned = true;
            creature.summons = (point_t){1, -2};
            for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
                route_push(&creature.route, direction);
            }
        }
        creature_list_add(&sim->awake, &creature);
    }
}

// It owes nothing to the world generator or the rules' numbers, so only the format can move it.
static void write_world(const char *path) {
    sim_t sim = {
        .invincible = true,
        .turn = 1234,
        .killer = CREATURE_KIND_COUNT,
        .rng.state = UINT64_MAX - 1,
        .friends_so_far = 2,
        .world.seed = UINT64_MAX,
        .player = {.at = {1, -1},
                   .ap = 1,
                   .will = 6,
                   .anxiety_counter = 3,
                   .has_killed_anxiety = true,
                   .tolerance = 17,
                   .stun = 4,
                   .panic = 5,
                   .mind_state = MIND_SOBER,
                   .mind = 23,
                   .reveal = REVEAL_THINGS,
                   .longest_high_streak = 88,
                   .food = 2},
    };
    for (int kind = ITEM_KIND_COUNT - 1; kind >= ITEM_DOSE; kind--) {
        player_store_dose(&sim.player, (dose_t){.kind = (uint8_t)kind, .strength = 60 + kind});
    }
    add_chunks(&sim.world);
    add_creatures(&sim);
    violation_t violation;
    require(sim_adopt(&sim, &violation) ||
            problem_set(&problem, STATUS_UNREADABLE, "%s: %s", violation.rule, violation.details));
    require(save_write(&sim, path, &problem));
    sim_free(&sim);
}

static void play(session_t *session, rng_t *rng, int steps) {
    for (int i = 0; i < steps; i++) {
        bool eastwards = RNG_RANGE(rng, 0, 1);
        session_command(session, eastwards ? COMMAND_EAST
                                           : (command_t)RNG_RANGE(rng, 0, COMMAND_NEW_GAME - 1));
    }
}

static void write_game(const char *replay, const char *save) {
    rng_t rng = {.state = 1};
    session_t *session = session_new(&(session_desc_t){.seed = UINT64_MAX, .invincible = true});
    require(session_record(session, replay, &problem));
    play(session, &rng, 20);
    write_world(save);
    require(session_load(session, save, &problem));
    play(session, &rng, 30);
    session_command(session, COMMAND_NEW_GAME);
    play(session, &rng, 250);
    require(session_save(session, save, &problem));
    session_destroy(session);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "world") == 0) {
        write_world(argv[2]);
    } else if (argc == 4 && strcmp(argv[1], "game") == 0) {
        write_game(argv[2], argv[3]);
    } else {
        fputs("usage: samples world SAVE | samples game REPLAY SAVE\n", stderr);
        return 2;
    }
    return 0;
}
