#include "library.h"

#include <dlfcn.h>
#include <string.h>

static void *library;
static hook_t *const *hook_lists;

void *find_in_sdl(const char *name) {
    for (hook_t *const *list = hook_lists; *list; list++)
        for (const hook_t *hook = *list; hook->name; hook++)
            if (strcmp(hook->name, name) == 0)
                return hook->original;
    return dlsym(library, name);
}

static int answer_no(void) {
    return 0;
}

static int answer_yes(void) {
    return 1;
}

// No header gives the table's order. But a public function only jumps through its slot, so it
// spells out the slot's number if each slot answers with one bit of its own.
static size_t slot_of(int (*public_function)(void), void **table, size_t count) {
    size_t slot = 0;
    for (size_t bit = 1; bit < count; bit *= 2) {
        for (size_t i = 0; i < count; i++)
            table[i] = (void *)(i & bit ? answer_yes : answer_no);
        slot |= public_function() ? bit : 0;
    }
    return slot;
}

void install_hooks(void *sdl, void **table, size_t count, hook_t *const *lists) {
    library = sdl;
    hook_lists = lists;
    void *filled[count];
    memcpy(filled, table, sizeof filled);
    for (hook_t *const *list = hook_lists; *list; list++) {
        for (hook_t *hook = *list; hook->name; hook++) {
            void *public_function = dlsym(library, hook->name);
            if (!public_function)
                continue;
            size_t slot = slot_of((int (*)(void))public_function, table, count);
            hook->original = filled[slot];
            filled[slot] = hook->ours;
        }
    }
    memcpy(table, filled, sizeof filled);
}
