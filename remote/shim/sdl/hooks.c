// Gets into SDL's jump table.
#include "sdl.h"

#include <dlfcn.h>
#include <string.h>

typedef Sint32 entry_t(Uint32 version, void *table, Uint32 size);
EXPORT entry_t SDL_DYNAPI_entry;

static hook_t *const hook_lists[] = {frame_hooks,    loop_hooks,   control_hooks, text_hooks,
                                     callback_hooks, dialog_hooks, NULL};

static void *library; // the SDL that serves the game
static void **jump_table;
static size_t jump_count;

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
static size_t slot_of(int (*public_function)(void)) {
    size_t slot = 0;
    for (size_t bit = 1; bit < jump_count; bit *= 2) {
        for (size_t i = 0; i < jump_count; i++)
            jump_table[i] = (void *)(i & bit ? answer_yes : answer_no);
        slot |= public_function() ? bit : 0;
    }
    return slot;
}

static void install_hooks(void) {
    void *filled[jump_count];
    memcpy(filled, jump_table, sizeof filled);
    for (hook_t *const *list = hook_lists; *list; list++) {
        for (hook_t *hook = *list; hook->name; hook++) {
            void *public_function = dlsym(library, hook->name);
            if (!public_function)
                continue;
            size_t slot = slot_of((int (*)(void))public_function);
            hook->original = filled[slot];
            filled[slot] = hook->ours;
        }
    }
    memcpy(jump_table, filled, sizeof filled);
}

// An SDL that is linked statically exports nothing, so the system's serves in its place.
static void load_system_sdl(void) {
    void *system = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
    if (system) // its first call comes to SDL_DYNAPI_entry too
        ((void (*)(SDL_version *))dlsym(system, "SDL_GetVersion"))(&(SDL_version){0});
}

// SDL calls this before its first function runs. After -1 it fills in the table itself.
Sint32 SDL_DYNAPI_entry(Uint32 version, void *table, Uint32 size) {
    Dl_info owner;
    void *caller = dladdr(table, &owner) ? dlopen(owner.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    entry_t *fill = caller ? (entry_t *)dlsym(caller, "SDL_DYNAPI_entry") : NULL;
    if (!library && fill && fill != SDL_DYNAPI_entry && fill(version, table, size) == 0) {
        library = caller;
        jump_table = table;
        jump_count = size / sizeof *jump_table;
        install_hooks();
        return 0;
    }
    if (!library)
        load_system_sdl();
    if (size > jump_count * sizeof *jump_table)
        return -1;
    memcpy(table, jump_table, size);
    return 0;
}
