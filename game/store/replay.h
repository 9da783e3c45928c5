// A replay file, read into memory. docs/replays.md describes the format.
#ifndef COMEDOWN_STORE_REPLAY_H
#define COMEDOWN_STORE_REPLAY_H

#include "sim/sim.h"
#include "store/problem.h"

#define REPLAY_FORMAT "comedown-replay"

enum {
    REPLAY_VERSION = 1,
};

// A line of the file, without its line end. An absent one has no text.
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t number;
} replay_line_t;

typedef struct {
    command_t command; // unless it is a load or step 0
    bool is_load;
    replay_line_t line;
    replay_line_t checkpoint;
} replay_step_t;

typedef struct {
    char *path;
    uint64_t seed;
    bool invincible;
    uint32_t last_step;
    replay_step_t *steps; // from 0, the start, to last_step
    uint32_t torn_line;   // the number of a last line that was cut short and left out, or 0
    char *text;
} replay_t;

// NULL and a problem on failure. Checkpoints and embedded saves are only parsed when played.
replay_t *replay_read(const char *path, problem_t *problem);

// The same from a copy of these bytes. `path` is only for messages.
replay_t *replay_parse(const char *path, const char *bytes, size_t size, problem_t *problem);

// Plays a step after step 0. Only a load can fail, which leaves `sim` alone.
bool replay_apply(const replay_t *replay, uint32_t step, sim_t *sim, problem_t *problem);

// Accepts NULL.
void replay_destroy(replay_t *replay);

#endif
