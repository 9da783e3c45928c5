// All that moves between turns. It follows the game and never leads it: a step is over before its
// animation starts, so a key can be taken at any moment.
#ifndef COMEDOWN_UI_ANIMATION_H
#define COMEDOWN_UI_ANIMATION_H

#include "ui/camera.h"

enum {
    BLAST_RING_MS = 100,
    FADE_OUT_MS = 2500,
    FADE_HOLD_MS = 200,
    FADE_IN_MS = 500,
    SHIMMER_MS = 1500,
    PULSE_PERIODS = 100, // how many different speeds trees pulse at
};

typedef struct {
    item_kind_t item;
    point_t centre;
    int elapsed_ms, duration_ms;
} blast_t;

typedef struct {
    colour_t colour;
    int elapsed_ms, duration_ms;
} fade_t;

typedef struct {
    bool reduce_motion; // no pulse, shimmer, fade or pan
    uint64_t clock_ms;  // drives the effects that repeat
    camera_t camera;
    blast_t blast;
    fade_t fade;
} animation_t;

// Shows a game as it stands, with nothing under way.
void animation_cut(animation_t *animation, const sim_t *sim);

// Starts whatever the last step calls for. `window` is the size of the map on screen.
void animation_start(animation_t *animation, const sim_t *sim, grid_size_t window);

void animation_advance(animation_t *animation, const sim_t *sim, int ms);

// Whether all one-shot animations are over.
bool animation_settled(const animation_t *animation);

// How far the blast has grown, or 0 if there is none.
int32_t animation_blast_reach(const animation_t *animation);

// How much of the fade's colour covers the screen.
int animation_fade_percent(const animation_t *animation);

// Whether the end screen is up: after an ending, once any fade has hidden the change.
bool animation_shows_end(const animation_t *animation, const sim_t *sim);

// Which of the PULSE_PERIODS a tree has, and the colour that gives it now, while High.
int animation_pulse_period(point_t tree);
colour_t animation_pulse(const animation_t *animation, int period);

colour_t animation_shimmer(const animation_t *animation);

#endif
