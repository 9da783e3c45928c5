// The state and its checkpoints as JSON, the same in files and on the wire.
#ifndef COMEDOWN_STORE_JSON_H
#define COMEDOWN_STORE_JSON_H

#include "sim/sim.h"

enum {
    CHECKPOINT_JSON_MAX = 224, // with the closing NUL
};

// Writes one JSON object and a NUL. Returns the length.
size_t checkpoint_json(const checkpoint_t *checkpoint, char out[CHECKPOINT_JSON_MAX]);

// The whole state as one JSON object on one line. The caller frees it.
char *dump_json(const sim_t *sim);

#endif
