// Saved games. docs/saves.md describes the format.
#ifndef COMEDOWN_STORE_SAVE_H
#define COMEDOWN_STORE_SAVE_H

#include "sim/sim.h"
#include "store/ladder.h"
#include "store/problem.h"
#include "store/text.h"

// Replaces the file atomically: on any failure, the previous save is intact.
bool save_write(const sim_t *sim, const char *path, problem_t *problem);

// Replaces `sim` with a fresh state built from the file, or on failure leaves it alone.
bool save_read(sim_t *sim, const char *path, problem_t *problem);

// The bytes of a save. The caller frees them.
text_t save_text(const sim_t *sim);

// As save_read, from the bytes of a file and a NUL after them. `place` names it in messages.
bool save_parse(sim_t *sim, const char *bytes, size_t length, const char *place,
                problem_t *problem);

// As save_read, from parsed JSON, which it uses up. The caller still deletes that.
bool save_from_json(sim_t *sim, cJSON *save, const ladder_t *ladder, const char *place,
                    problem_t *problem);

#endif
