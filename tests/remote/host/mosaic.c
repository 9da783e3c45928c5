// An SDL game whose frames each differ from a black one in a single way. It has more pixels than
// the host hashes at once.
#include <SDL.h>

enum {
    WIDTH = 100,
    HEIGHT = 50
};

static void show(SDL_Window *window, int index, Uint32 pixel) {
    SDL_Surface *surface = SDL_GetWindowSurface(window);
    SDL_FillRect(surface, NULL, 0);
    ((Uint32 *)surface->pixels)[index] = pixel;
    SDL_UpdateWindowSurface(window);
    SDL_PumpEvents();
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("mosaic", 0, 0, WIDTH, HEIGHT, 0);
    SDL_PumpEvents();
    show(window, 0, 0);
    show(window, 0, 0xFF000000); // the byte that is no colour
    show(window, 0, 1);
    show(window, WIDTH * HEIGHT - 1, 1);
    return 0;
}
