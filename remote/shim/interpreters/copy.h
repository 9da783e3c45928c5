// Builds the copy that ../objects.h describes. An object is first only announced. Its entries are
// added later, all in one go, so a deep structure needs no deep recursion.
#ifndef SHIM_INTERPRETERS_COPY_H
#define SHIM_INTERPRETERS_COPY_H

#include "../objects.h"

bool begin_copy(void); // false if there is no memory for it
void publish_copy(uint32_t unknown_line);

// A number that is kept for an address until the next copy begins. It is 0 at first.
uint32_t *note_for(const void *address);

copied_t copy_text(copied_kind_t kind, const void *bytes, size_t size);
copied_t copy_string(copied_kind_t kind, const char *text);
copied_t copy_generator(const void *state, size_t size); // as a hash

// Sets `is_new` if the object has not been announced before.
copied_t announce_object(const void *address, bool *is_new);
const void *announced_object(uint32_t index); // NULL if there are not that many

void begin_entries(uint32_t index, shape_t shape);
void add_entry(copied_t key, copied_t value);
void add_root(root_kind_t kind, const char *name, copied_t value);

static inline copied_t copy_whole(int64_t whole) {
    return (copied_t){.kind = COPIED_WHOLE, .whole = whole};
}

static inline copied_t copy_real(double real) {
    return (copied_t){.kind = COPIED_REAL, .real = real};
}

#endif
