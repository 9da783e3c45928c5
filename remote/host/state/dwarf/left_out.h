// Finds the parts of the state that are not read, so that no pass hides them in silence.
#ifndef STATE_LEFT_OUT_H
#define STATE_LEFT_OUT_H

#include "../reader.h"
#include "root.h"

typedef struct {
    left_out_fn *report; // or NULL
    void *user;
    GHashTable *seen; // the types and members that have been looked at
    GHashTable *told; // the paths that have been reported
} left_out_t;

void left_out_open(left_out_t *left_out, left_out_fn *report, void *user);
void left_out_close(left_out_t *left_out);

// Reports a path once, with its indices removed, as in "monsters[].bag".
void left_out_path(left_out_t *left_out, const char *path, const char *reason);

// The same for a pointer. A member that leads to many objects is reported for the first of them.
void left_out_pointer(left_out_t *left_out, const member_t *member, const char *path,
                      const char *reason);

// Reports the members of an object that cannot be read. Each type is searched once, but for roots.
void left_out_members(left_out_t *left_out, const type_t *type, const char *path, bool is_root);

#endif
