// Runs the rules under their invariants, in the builds that have them. A broken one prints
// "invariant failed: RULE: DETAILS" and aborts.
#ifndef COMEDOWN_STORE_GUARD_H
#define COMEDOWN_STORE_GUARD_H

#include "sim/sim.h"

// sim_step, checked. The whole state is audited when a game ends or is left for a new one.
void guard_step(sim_t *sim, command_t command);

// Checks the whole state.
void guard_audit(const sim_t *sim);

#endif
