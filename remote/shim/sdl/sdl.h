// The part of the shim that stands between a hosted game and SDL2.
//
// Every call into SDL goes through a jump table, which SDL lets the library that SDL_DYNAMIC_API
// names fill in. So the game may link SDL, statically too, load it, or bring a copy of its own.
#ifndef SHIM_SDL_H
#define SHIM_SDL_H

#include "../shim.h"

#include "stage.h"

#include <SDL.h>

// SDL's own function, whether or not we replace it.
#define SDL(function)                                                                              \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_in_sdl("SDL_" #function);                                                 \
        (__typeof__(&SDL_##function))found;                                                        \
    })

// ---- hooks.c -----------------------------------------------------------------------------------

typedef struct {
    const char *name;
    void *ours, *original;
} hook_t;

// The conditional makes the compiler compare the two functions' types.
#define HOOK(function, replacement)                                                                \
    { .name = "SDL_" #function, .ours = (void *)(1 ? (replacement) : SDL_##function) }

// Each list ends with a hook that has no name.
extern hook_t frame_hooks[], loop_hooks[], control_hooks[], text_hooks[], callback_hooks[],
    dialog_hooks[];

void *find_in_sdl(const char *name); // NULL if this SDL is too old to have it

// ---- frames.c ----------------------------------------------------------------------------------

stage_t *stage(void);
SDL_Window *game_window(void); // the newest, or NULL

// ---- loop.c ------------------------------------------------------------------------------------

void finish_frame(void);
void sleep_until(int64_t moment);

// ---- controls.c --------------------------------------------------------------------------------

void deliver_changes(void); // those on the stage
void attach_gamepad(void);

// ---- text.c ------------------------------------------------------------------------------------

void type_character(char character, Uint32 window_id); // as an SDL_TEXTINPUT event

// ---- callbacks.c -------------------------------------------------------------------------------

int64_t next_timer(void);
void run_callbacks(void); // those of timers and audio that are due

#endif
