// What must hold of every state. A live game that breaks one of these has a bug; a save that
// breaks one is refused. Each check returns false and the first violation that it met.
#ifndef COMEDOWN_SIM_INVARIANTS_H
#define COMEDOWN_SIM_INVARIANTS_H

#include "sim/sim.h"

typedef struct {
    const char *rule;  // fixed text, which tells one bug from another
    char details[160]; // the fields, by their names in a dump or save, and their values
} violation_t;

// Checks what a step can have changed, in a time that does not grow with the world. `before` is
// where the player stood.
bool sim_check_step(const sim_t *sim, point_t before, violation_t *violation);

// Checks everything, and rehashes all that is dormant to catch stray writes.
bool sim_check_whole(const sim_t *sim, violation_t *violation);

// Checks a state that sim_fill has read, and rebuilds what follows from its fields.
bool sim_adopt(sim_t *sim, violation_t *violation);

#endif
