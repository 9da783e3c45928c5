// A sitting: a game and its recorder. Every change to a live game passes through here, so the
// replay cannot miss one.
#ifndef COMEDOWN_STORE_SESSION_H
#define COMEDOWN_STORE_SESSION_H

#include "sim/sim.h"
#include "store/problem.h"
#include "store/replay.h"

typedef struct session session_t;

typedef struct {
    uint64_t seed;
    bool invincible;
    bool full_checkpoints; // add values in clear, and notes of keys
    bool batch_writes;     // hold each checkpoint back, to share a write with the next command
    size_t write_block;    // hold commands back too, up to this many bytes, which a crash loses
} session_desc_t;

// Starts a game, as yet unrecorded. Never fails.
session_t *session_new(const session_desc_t *desc);

// Completes the replay and frees the session. Accepts NULL.
void session_destroy(session_t *session);

// Starts recording; call it before the first command or load. The file must be missing or empty.
// On failure the game can still be played.
bool session_record(session_t *session, const char *path, problem_t *problem);

// Completes the replay and stops recording. The game stays.
void session_close(session_t *session);

// Writes out what was held back.
void session_flush(session_t *session);

// Completes the replay, then starts another game in place at step 0, with the same cheats. It is
// recorded if `path` is not NULL. On failure nothing has changed.
bool session_reset(session_t *session, uint64_t seed, const char *path, problem_t *problem);

// As session_reset, but takes the seed and cheats of a replay, and plays and records its first
// `steps` steps. A failure to record leaves the session as it was.
bool session_take_over(session_t *session, const replay_t *replay, uint32_t steps, const char *path,
                       problem_t *problem);

// Records a command, plays it, and records its checkpoint.
void session_command(session_t *session, command_t command);

// Notes a key, the time since the one before, and the screen's size. Call it before the command
// that the key gives, if any. It does nothing without `full_checkpoints`.
void session_note_key(session_t *session, const char *key, uint32_t delay_ms, int width,
                      int height);

// Loads a save, as one recorded step. On failure nothing has changed.
bool session_load(session_t *session, const char *path, problem_t *problem);

bool session_save(const session_t *session, const char *path, problem_t *problem);

// Goes back to a copy of some session's game, at its step. No replay can hold that, so it completes
// the replay and stops recording.
void session_restore(session_t *session, const sim_t *sim, uint32_t step);

// The pointer stays the same for the life of the session.
const sim_t *session_sim(const session_t *session);

uint32_t session_step(const session_t *session);

// Computed afresh.
checkpoint_t session_checkpoint(const session_t *session);

// Reports every later random draw, across resets and loads.
void session_trace(session_t *session, rng_tracer_t tracer);

// True once after a write to the replay has failed, which ends the recording but not the game.
bool session_take_warning(session_t *session, problem_t *problem);

#endif
