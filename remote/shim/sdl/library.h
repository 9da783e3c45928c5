// The SDL that serves the game, and how its functions are hooked and called.
#ifndef SHIM_SDL_LIBRARY_H
#define SHIM_SDL_LIBRARY_H

#include <SDL.h>
#include <stddef.h>

// SDL's own function, whether or not we replace it.
#define SDL(function)                                                                              \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_in_sdl("SDL_" #function);                                                 \
        (__typeof__(&SDL_##function))found;                                                        \
    })

typedef struct {
    const char *name;
    void *ours, *original;
} hook_t;

// An entry of a list of hooks. Each list ends with one that has no name.
// The conditional makes the compiler compare the two functions' types.
#define HOOK(function, replacement)                                                                \
    { .name = "SDL_" #function, .ours = (void *)(1 ? (replacement) : SDL_##function) }

// Puts the hooks into the jump table of `sdl`, a handle from dlopen. `lists` ends with NULL.
void install_hooks(void *sdl, void **table, size_t count, hook_t *const *lists);

void *find_in_sdl(const char *name); // NULL if this SDL is too old to have it

#endif
