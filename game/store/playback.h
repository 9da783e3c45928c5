// Plays a replay, forwards or backwards, and compares each checkpoint that it holds.
#ifndef COMEDOWN_STORE_PLAYBACK_H
#define COMEDOWN_STORE_PLAYBACK_H

#include "store/mismatch.h"
#include "store/replay.h"

typedef struct playback playback_t;

// Starts at step 0, whose draws go to `tracer`. The replay must outlive the playback.
playback_t *playback_new(const replay_t *replay, rng_tracer_t tracer);

// Accepts NULL.
void playback_destroy(playback_t *playback);

// Plays the next step, even after a mismatch. False if there is none, or after a problem.
bool playback_advance(playback_t *playback);

// Goes to a step, or as near as the file allows. Stepping back one at a time is cheap.
void playback_seek(playback_t *playback, uint32_t step);

// The pointer stays the same for the life of the playback.
const sim_t *playback_sim(const playback_t *playback);

uint32_t playback_step(const playback_t *playback);

// The earliest mismatch met so far, or NULL. It stays after a rewind: see `actual.step`.
const mismatch_t *playback_mismatch(const playback_t *playback);

// Why a line of the file could not be played, or NULL.
const problem_t *playback_problem(const playback_t *playback);

void playback_trace(playback_t *playback, rng_tracer_t tracer);

#endif
