// Saved games. docs/saves.md describes the format.
#ifndef COMEDOWN_STORE_SAVE_H
#define COMEDOWN_STORE_SAVE_H

#include "sim/sim.h"
#include "store/problem.h"

// Replaces the file atomically: on any failure, the previous save is intact.
bool save_write(const sim_t *sim, const char *path, problem_t *problem);

// Replaces `sim` with a fresh state built from the file, or on failure leaves it alone.
bool save_read(sim_t *sim, const char *path, problem_t *problem);

#endif
