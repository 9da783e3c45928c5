// Brings a save of an older version up to date, one version at a time and only forwards.
#ifndef COMEDOWN_STORE_LADDER_H
#define COMEDOWN_STORE_LADDER_H

#include <cjson/cJSON.h>

#include "store/problem.h"

enum {
    SAVE_VERSION = 1,
};

// Rewrites a save of one version as the next, but for its "version". The save is unchecked, so
// nothing can be assumed of it. Returns NULL, or why it cannot be done.
typedef const char *(*ladder_step_t)(cJSON *save);

typedef struct {
    int top;                    // the newest version
    const ladder_step_t *steps; // steps[0] leads from version 1 to 2, and so on up to `top`
} ladder_t;

extern const ladder_t save_ladder;

// `place` names the save in messages.
bool ladder_climb(const ladder_t *ladder, cJSON *save, const char *place, problem_t *problem);

#endif
