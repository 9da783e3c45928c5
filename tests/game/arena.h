// An empty forest in which a test can set up one rule, and scratch files.
#ifndef COMEDOWN_TESTS_ARENA_H
#define COMEDOWN_TESTS_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "sim/internal.h"

// Defines a test, which gets a fresh arena as `sim`.
#define TEST(name)                                                                                 \
    static void name##_body(sim_t *sim);                                                           \
    static void name(void **state) {                                                               \
        name##_body(*state);                                                                       \
    }                                                                                              \
    __attribute__((constructor)) static void name##_register(void) {                               \
        arena_register((struct CMUnitTest){.test_func = (name)}, #name);                           \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) sim_t *sim)

// Every TEST of a program is registered, and run by the main() in arena.c.
void arena_register(struct CMUnitTest test, const char *name);

#define AT(x, y) ((point_t){x, y})
#define assert_at(point, px, py)                                                                   \
    do {                                                                                           \
        assert_int_equal((point).x, px);                                                           \
        assert_int_equal((point).y, py);                                                           \
    } while (0)
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) {                                                                 \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                       \
        }                                                                                          \
    } while (0)

// Bare floor for 64 cells each way, and a player at 0, 0 who is Sober at 20, with Will 2.
void arena_reset(sim_t *sim);

void put_tree(sim_t *sim, point_t at);
void put_item(sim_t *sim, item_kind_t kind, point_t at, int32_t strength);
void put_creature(sim_t *sim, creature_kind_t kind, point_t at, int32_t ap);
void put_companion(sim_t *sim, bonus_t bonus, point_t at);
void carry(sim_t *sim, item_kind_t kind, int32_t strength);
void set_mind(sim_t *sim, mind_state_t state, int32_t points);
void teleport(sim_t *sim, point_t to);

// The creature that was put on a cell, wherever it is now, or NULL.
creature_t *from(sim_t *sim, point_t home);
const item_t *item_at(sim_t *sim, point_t cell);
bool happened(const sim_t *sim, event_kind_t kind);
void assert_mind(const sim_t *sim, mind_state_t state, int32_t points);

// One command, under the invariants.
void play(sim_t *sim, command_t command);

// Spends one AP on the spot. The game has no such command, so this stuns the player.
void stand(sim_t *sim);

// Wanders eastwards, and now and then uses an item or, after an ending, starts anew.
command_t random_command(const sim_t *sim, rng_t *rng);

void assert_same_game(const sim_t *a, const sim_t *b);

// A path in a folder that is emptied after each test. It is valid until then.
const char *scratch(const char *name);
char *read_file(const char *path); // the caller frees it
void write_file(const char *path, const char *text);

// A copy with the first `old` replaced, or all of them. The caller frees it.
char *replace_first(const char *text, const char *old, const char *new);
char *replace_all(const char *text, const char *old, const char *new);

#endif
