// A game in a window whose frames never repeat. With the argument "threaded", it starts a thread.
#include <SDL.h>
#include <sys/stat.h>

static int load(void *unused) {
    (void)unused;
    return 0;
}

int main(int argc, char **argv) {
    SDL_Init(SDL_INIT_VIDEO | SDL_INIT_TIMER); // SDL starts a thread of its own for timers
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 32, 24, 0);
    if (argc > 1 && strcmp(argv[1], "threaded") == 0)
        SDL_WaitThread(SDL_CreateThread(load, "loader", NULL), NULL);
    struct stat process; // its time differs from run to run, as a thread's progress does
    stat("/proc/self/status", &process);
    for (int x = 0;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return 0;
            x = (x + (event.type == SDL_KEYDOWN)) % 32;
        }
        SDL_Surface *screen = SDL_GetWindowSurface(window);
        SDL_FillRect(screen, NULL, (Uint32)process.st_mtim.tv_nsec);
        SDL_FillRect(screen, &(SDL_Rect){x, 10, 2, 2}, 0xFFFFFF);
        SDL_UpdateWindowSurface(window);
    }
}
