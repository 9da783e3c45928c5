// The signs of progress that guide the harness's search.
#ifndef COMEDOWN_FRONTENDS_REMOTE_MARKS_H
#define COMEDOWN_FRONTENDS_REMOTE_MARKS_H

#include <doubletake.h>

#include "sim/sim.h"

typedef enum {
    MARK_WILL,
    MARK_ANXIETY_COUNTER,
    MARK_MIND,
    MARK_DISTANCE,
    MARK_COMPANION,
    MARK_REVEAL,
    MARK_FRIENDS,
    MARK_FRIEND_NEARNESS,
    MARK_FOOD,
    MARK_ENDING,
    MARK_COUNT
} mark_t;

extern const dt_mark_t remote_marks[MARK_COUNT];

void remote_read_marks(const sim_t *sim, int values[MARK_COUNT]);

#endif
