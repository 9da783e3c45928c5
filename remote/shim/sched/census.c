#include "census.h"

#include "../base/caller.h"
#include "../base/macros.h"
#include "../base/real.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// The threads of these libraries have done their work by the time a frame is shown, or have no part
// in it.
static const char *const drivers[] = {"_dri.so",    "/libgallium", "/libLLVM",    "/libGL",
                                      "/libEGL",    "/libvulkan",  "/libdbus",    "/libpulse",
                                      "/libasound", "/libopenal",  "/libopenblas"};

// SDL starts threads for the game, and for itself. It passes an SDL_Thread to each, and gives its
// own such names as SDLTimer.
static bool is_sdls_own(const char *library, void *argument) {
    void *sdl = strstr(library, "/libSDL") ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!sdl)
        return false;
    const char *(*name_of)(void *thread) = NULL;
    *(void **)&name_of = dlsym(sdl, "SDL_GetThreadName");
    const char *name = name_of ? name_of(argument) : NULL;
    dlclose(sdl);
    return name && strncmp(name, "SDL", strlen("SDL")) == 0;
}

static bool is_games_thread(const void *site, void *argument) {
    Dl_info starter;
    if (!dladdr(site, &starter))
        return true;
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        if (strstr(starter.dli_fname, drivers[i]))
            return false;
    return is_game_code(site) && !is_sdls_own(starter.dli_fname, argument);
}

void count_thread(const void *site, void *argument) {
    int before = errno;
    const char *path = getenv("DOUBLETAKE_CENSUS");
    if (path && is_games_thread(site, argument))
        real_close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    errno = before;
}
