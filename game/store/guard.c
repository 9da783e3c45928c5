#include "store/guard.h"

#include <stdio.h>
#include <stdlib.h>

#include "sim/invariants.h"

#ifdef COMEDOWN_INVARIANTS
static const bool checking = true;
#else
static const bool checking = false;
#endif

static void die_of(const violation_t *violation) {
    fprintf(stderr, "invariant failed: %s: %s\n", violation->rule, violation->details);
    abort();
}

void guard_audit(const sim_t *sim) {
    violation_t violation;
    if (checking && !sim_check_whole(sim, &violation)) {
        die_of(&violation);
    }
}

void guard_step(sim_t *sim, command_t command) {
    bool was_playing = sim->ending == ENDING_NONE;
    point_t before = sim->player.at;
    if (command == COMMAND_NEW_GAME) {
        guard_audit(sim);
        before = (point_t){0, 0};
    }
    sim_step(sim, command);

    violation_t violation;
    if (checking && !sim_check_step(sim, before, &violation)) {
        die_of(&violation);
    }
    if (was_playing && sim->ending != ENDING_NONE) {
        guard_audit(sim);
    }
}
