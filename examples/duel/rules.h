// duel's rules: two gunners in an arena. Integers only, and one tick at a time.
#ifndef RULES_H
#define RULES_H

#include <stdint.h>

enum {
    PLAYERS = 2,
    TICK_MS = 20,
    UNIT = 16, // of length, in a pixel
    ARENA_WIDTH = 160 * UNIT,
    GUNNER_SIZE = 8 * UNIT,
    FULL_HEALTH = 5
};

// A player's input for one tick is a set of these.
typedef uint8_t input_t;
enum {
    LEFT = 1,
    RIGHT = 2,
    JUMP = 4,
    FIRE = 8,
    TURN = 16 // round, on the spot
};

// `y` is the height above the floor.
typedef struct {
    int x, y, dx, dy;
} body_t;

typedef struct {
    body_t body;
    body_t shot; // in flight while it moves
    int facing;  // -1 or 1
    int health, wins;
    int shots_fired;
} gunner_t;

typedef struct {
    int tick;
    uint32_t rng;
    gunner_t gunners[PLAYERS];
} duel_t;

void rules_begin(duel_t *duel, uint64_t seed);
void rules_tick(duel_t *duel, const input_t inputs[PLAYERS]);
int rules_roll(duel_t *duel, int sides);

#endif
