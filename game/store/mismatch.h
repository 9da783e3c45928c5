// Compares a game with a checkpoint in its replay.
#ifndef COMEDOWN_STORE_MISMATCH_H
#define COMEDOWN_STORE_MISMATCH_H

#include "store/replay.h"
#include "store/text.h"

typedef struct {
    checkpoint_t expected; // the file's
    checkpoint_t actual;
    bool differs[SECTION_COUNT]; // a value in clear counts towards its section
    char *clear_differences;     // a line for each further value of a full checkpoint, or NULL
} mismatch_t;

// Returns STATUS_OK, or STATUS_DESYNC and a mismatch to free, or STATUS_UNREADABLE and a problem.
status_t mismatch_find(const replay_t *replay, uint32_t step, const sim_t *sim,
                       mismatch_t *mismatch, problem_t *problem);

void mismatch_free(mismatch_t *mismatch);

// Describes a mismatch in short lines, each ending in a newline: one for each value and digest that
// differs. The caller frees the text.
char *mismatch_describe(const mismatch_t *mismatch);

#endif
