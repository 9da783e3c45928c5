// A game's state, read from its memory through its debug info, with no line of it changed.
// docs/state.md says what is listed and what is followed.
#ifndef STATE_H
#define STATE_H

#include "doubletake.h"

#include <sys/types.h>

typedef void left_out_fn(const char *path, const char *reason);

// The lists end with NULL, and may be NULL.
typedef struct {
    const char *const *fields; // "players[0]", "world.level", "main::game"; or just "auto"
    const char *const *ignore; // paths, in which * stands for anything: "*.redraw"
    const char *const *arrays; // pointers to many, with what counts them: "*.items[item_count]"
    const char *clock;         // optional: a whole number, which becomes the checkpoint's turn
    left_out_fn *left_out;     // optional: is told once of each path that is not read
} state_desc_t;

typedef struct state state_t;

// Finds the fields in a process that is waiting, and that the caller may trace. Returns NULL and
// fills in `error` if one is not there.
state_t *state_new(pid_t pid, const state_desc_t *desc, dt_error_t *error);
void state_destroy(state_t *state); // accepts NULL

// Lists the fields as they are now, in that process or in a fork of it.
void state_list(state_t *state, pid_t pid, dt_fields_t *fields);

#endif
