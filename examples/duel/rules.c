#include "rules.h"

#include <stdlib.h>

enum {
    WALK_SPEED = 20,
    JUMP_SPEED = 56,
    GRAVITY = 3,
    SHOT_SPEED = 60,
    SPREAD = 4
};

int rules_roll(duel_t *duel, int sides) {
    duel->rng = duel->rng * 1664525 + 1013904223;
    return (int)(duel->rng >> 16) % sides;
}

static void begin_round(duel_t *duel) {
    for (int p = 0; p < PLAYERS; p++) {
        gunner_t *gunner = &duel->gunners[p];
        int from_wall = rules_roll(duel, ARENA_WIDTH / 3);
        gunner->body = (body_t){.x = p ? ARENA_WIDTH - GUNNER_SIZE - from_wall : from_wall};
        gunner->shot = (body_t){0};
        gunner->facing = p ? -1 : 1;
        gunner->health = FULL_HEALTH;
    }
}

void rules_begin(duel_t *duel, uint64_t seed) {
    *duel = (duel_t){.rng = (uint32_t)(seed ^ seed >> 32)};
    begin_round(duel);
}

static void move(gunner_t *gunner, input_t input) {
    body_t *body = &gunner->body;
    int way = !!(input & RIGHT) - !!(input & LEFT);
    if (way || input & TURN)
        gunner->facing = way ? way : -gunner->facing;
    body->dx = way * WALK_SPEED;
    body->dy = body->y > 0 ? body->dy - GRAVITY : input & JUMP ? JUMP_SPEED : 0;
    if (body->x + body->dx >= 0 && body->x + body->dx <= ARENA_WIDTH - GUNNER_SIZE)
        body->x += body->dx;
    body->y = body->y + body->dy > 0 ? body->y + body->dy : 0;
}

static void fire(duel_t *duel, gunner_t *gunner) {
    gunner->shots_fired++;
    gunner->shot = (body_t){.x = gunner->body.x,
                            .y = gunner->body.y,
                            .dx = gunner->facing * SHOT_SPEED,
                            .dy = rules_roll(duel, 2 * SPREAD + 1) - SPREAD};
}

static void fly(body_t *shot, gunner_t *foe) {
    shot->x += shot->dx;
    shot->y += shot->dy;
    int hit = abs(shot->x - foe->body.x) < GUNNER_SIZE / 2 &&
              abs(shot->y - foe->body.y) < GUNNER_SIZE / 2;
    foe->health -= hit;
    if (hit || shot->x < 0 || shot->x > ARENA_WIDTH)
        *shot = (body_t){0};
}

void rules_tick(duel_t *duel, const input_t inputs[PLAYERS]) {
    duel->tick++;
    for (int p = 0; p < PLAYERS; p++) {
        gunner_t *gunner = &duel->gunners[p];
        gunner_t *foe = &duel->gunners[1 - p];
        move(gunner, inputs[p]);
        if (gunner->shot.dx)
            fly(&gunner->shot, foe);
        else if (inputs[p] & FIRE)
            fire(duel, gunner);
        if (!foe->health) {
            gunner->wins++;
            begin_round(duel);
        }
    }
}
