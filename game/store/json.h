// The state and its checkpoints as JSON, the same in files and on the wire.
#ifndef COMEDOWN_STORE_JSON_H
#define COMEDOWN_STORE_JSON_H

#include "sim/sim.h"
#include "store/text.h"

enum {
    CHECKPOINT_JSON_MAX = 224, // with the closing NUL
};

// A route is written as the keys of a numpad, in the order of direction_t.
#define ROUTE_DIGITS "78946123"

// Writes one JSON object and a NUL. Returns the length.
size_t checkpoint_json(const checkpoint_t *checkpoint, char out[CHECKPOINT_JSON_MAX]);

// Adds the members that `--checkpoints full` puts in clear, each after a comma.
void json_add_clear_values(text_t *text, const sim_t *sim);

// The whole state as one JSON object on one line. The caller frees it.
char *dump_json(const sim_t *sim);

// Adds the members of a save that hold the state, indented, each after a comma.
void json_add_saved_state(text_t *text, const sim_t *sim);

#endif
