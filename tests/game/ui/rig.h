// An app on the real frame loop with a virtual clock, for the tests of game/ui.
#ifndef COMEDOWN_TESTS_UI_RIG_H
#define COMEDOWN_TESTS_UI_RIG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "frontends/remote/lane.h"

typedef struct {
    app_t app;
    lane_t lane;
    char folder[64]; // scratch, removed by rig_close
    char replay[96], save[96];
} rig_t;

// Recording is left to app_record.
rig_t *rig_open(uint64_t seed, bool invincible);
void rig_close(rig_t *rig);

// Types each character, and lets its animations settle.
void rig_type(rig_t *rig, const char *keys);
void rig_press(rig_t *rig, key_code_t code);

// The live game, for a test to stage a scene in. No replay of it would hold.
sim_t *rig_stage(rig_t *rig);

bool grid_shows(const grid_t *grid, const char *text);
bool rig_shows(rig_t *rig, const char *text);
int grid_count(const grid_t *grid, char glyph);

checkpoint_t rig_checkpoint(const rig_t *rig);
void assert_same_checkpoint(checkpoint_t actual, checkpoint_t expected);

// A key that moves or uses an item.
keypress_t random_play_key(rng_t *rng);

#endif
