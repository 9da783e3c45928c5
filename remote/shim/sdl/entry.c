// Where SDL first calls the shim, which then puts its hooks into SDL's jump table.
#include "../base/macros.h"
#include "audio.h"
#include "callbacks.h"
#include "controls.h"
#include "dialogs.h"
#include "drawing.h"
#include "frames.h"
#include "library.h"
#include "loop.h"
#include "text.h"
#include "timers.h"

#include <dlfcn.h>
#include <string.h>

typedef Sint32 entry_t(Uint32 version, void *table, Uint32 size);
EXPORT entry_t SDL_DYNAPI_entry;

static hook_t *const hook_lists[] = {frame_hooks,  drawing_hooks, loop_hooks,  control_hooks,
                                     text_hooks,   timer_hooks,   audio_hooks, callback_hooks,
                                     dialog_hooks, NULL};

static void *library; // the SDL that serves the game
static void **jump_table;
static size_t jump_count;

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
        install_hooks(library, jump_table, jump_count, hook_lists);
        return 0;
    }
    if (!library)
        load_system_sdl();
    if (size > jump_count * sizeof *jump_table)
        return -1;
    memcpy(table, jump_table, size);
    return 0;
}
