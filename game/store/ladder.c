#include "store/ladder.h"

#include "sim/point.h"
#include "store/parse.h"

// Add each new step before the NULL, and never change one that has been released.
static const ladder_step_t save_steps[] = {NULL};

_Static_assert(COUNT_OF(save_steps) == SAVE_VERSION, "each new version needs a step up to it");

const ladder_t save_ladder = {.top = SAVE_VERSION, .steps = save_steps};

bool ladder_climb(const ladder_t *ladder, cJSON *save, const char *place, problem_t *problem) {
    int64_t version = 0;
    if (!parse_integer(parse_member(save, "version"), 1, INT32_MAX, &version)) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: version: expected a whole number from 1 up.", place);
    }
    if (version > ladder->top) {
        return problem_set(problem, STATUS_INCOMPATIBLE,
                           "%s: version: this save has version %d, but this build reads up to %d. "
                           "Load it in a newer comedown.",
                           place, (int)version, ladder->top);
    }
    for (; version < ladder->top; version++) {
        const char *obstacle = ladder->steps[version - 1](save);
        if (obstacle) {
            return problem_set(problem, STATUS_UNREADABLE,
                               "%s: cannot upgrade it from version %d to %d: %s.", place,
                               (int)version, (int)version + 1, obstacle);
        }
        cJSON_ReplaceItemInObjectCaseSensitive(save, "version",
                                               cJSON_CreateNumber((double)version + 1));
    }
    return true;
}
