#include "window.h"

#include "library.h"

enum {
    WINDOW_IDS = 64 // that are searched beyond the last one seen
};

// SDL lists no windows, but numbers them as they are made.
SDL_Window *game_window(void) {
    static Uint32 newest;
    if (!SDL(WasInit)(SDL_INIT_VIDEO))
        return NULL;
    for (Uint32 id = newest + WINDOW_IDS; id > 0; id--) {
        SDL_Window *window = SDL(GetWindowFromID)(id);
        if (window) {
            newest = id;
            return window;
        }
    }
    return NULL;
}
