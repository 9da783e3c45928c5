// Predictions: the game takes its own snapshot, runs ahead, and is put back.
#ifndef DT_ROLLBACK_H
#define DT_ROLLBACK_H

#include "buffer.h"
#include "controls.h"

// All zeros is a game that has never predicted. A tick here is also a key, in a game that has none.
typedef struct {
    int64_t tick, furthest; // handed to the game so far: on its present course, and on any
    int pass;               // how often it has been put back
    bool predicting;
    struct {
        unsigned char *bytes;
        int size;
        int64_t tick;
        dt_controls_t controls;
    } snapshot;
    dt_buffer_t effects; // the entries of the list that is to be asked for
} dt_rollback_t;

// These two fail as a request's handler does. `restores` is false to drop the snapshot unused.
bool dt_rollback_begin(dt_rollback_t *rollback, const dt_server_desc_t *desc,
                       const dt_controls_t *controls, dt_error_t *error);
bool dt_rollback_end(dt_rollback_t *rollback, const dt_server_desc_t *desc, dt_controls_t *controls,
                     bool restores, dt_error_t *error);

bool dt_rollback_count_tick(dt_rollback_t *rollback); // returns whether it has been run before
void dt_rollback_restart(dt_rollback_t *rollback);    // for a new game, or a loaded one

// As a JSON list, which it then forgets. Effects are noted from the first call or prediction on.
void dt_put_effects(dt_buffer_t *out, dt_rollback_t *rollback);

void dt_rollback_free(dt_rollback_t *rollback, const dt_server_desc_t *desc);

#endif
