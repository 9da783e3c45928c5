// The host's copy of an interpreter's objects, as ../../../shim/objects.h describes it.
#ifndef STATE_SCRIPT_COPY_H
#define STATE_SCRIPT_COPY_H

#include "../../../shim/objects.h"
#include "../memory.h"

#include <glib.h>

typedef struct {
    const char *name;
    copied_t value;
    root_kind_t kind;
    guint position; // among the shim's roots
    bool is_global; // so "auto" takes it
} script_variable_t;

typedef struct {
    copied_header_t header;
    GArray *roots, *objects, *entries, *texts;
    GArray *variables; // script_variable_t. One of each name, in an order that repeats
} copy_t;

void copy_open(copy_t *copy);
void copy_close(copy_t *copy);

// False if the shim has left none, and the copy is then as it was. A damaged one counts as too
// large, since a wild write of the game's may have hit it.
bool copy_fetch(copy_t *copy, memory_t *memory);

static inline const char *text_in_copy(const copy_t *copy, copied_t value) {
    return copy->texts->data + value.index;
}

static inline const copied_object_t *object_in_copy(const copy_t *copy, copied_t value) {
    return &g_array_index(copy->objects, copied_object_t, value.index);
}

static inline const copied_entry_t *entry_in_copy(const copy_t *copy, uint64_t index) {
    return &g_array_index(copy->entries, copied_entry_t, index);
}

#endif
