// The visitor that reads a state from JSON.
#ifndef COMEDOWN_STORE_LOADER_H
#define COMEDOWN_STORE_LOADER_H

#include <cjson/cJSON.h>

#include "sim/sim.h"
#include "store/problem.h"

// Fills an all-zero state from an object that has every field once, and no other. It takes the
// fields out of the object. The caller frees the state whatever the result.
bool loader_fill(sim_t *sim, cJSON *object, const char *place, problem_t *problem);

#endif
