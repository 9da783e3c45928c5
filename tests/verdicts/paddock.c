// A small game in a window, for the tests of verdicts. It never pauses for a save, and it runs its
// rules at RATE ticks a second whatever its frames are; with a RATE of 0, at one tick a frame.
//
// Usage: paddock FAULT RATE SEED record|play FILE
#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    WIDTH = 96,
    HEIGHT = 64,
    ROUND_TICKS = 120
};

struct {
    int tick, x, y, wolf;
    unsigned chance;
} world;

static int flies; // drawn, but no part of the state that the tests name
static const char *fault;
static bool is_paused;
static SDL_Renderer *pen;
static FILE *demo;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static void begin(unsigned seed) {
    int wolf = has("wolf-survives") ? world.wolf : 0;
    memset(&world, 0, sizeof world);
    world.wolf = wolf;
    world.chance = has("seed-from-date") ? (unsigned)time(NULL) : seed;
}

static bool is_over(void) {
    return has("loses-down-until-game-over") && world.tick >= ROUND_TICKS;
}

static void update(int held) {
    if (is_over())
        return;
    world.tick++;
    world.x = (world.x + WIDTH + !!(held & 2) - !!(held & 1)) % WIDTH;
    world.y = (world.y + HEIGHT + !!(held & 4)) % HEIGHT;
    world.chance = world.chance * 1103515245 + 12345;
    world.wolf = (world.wolf + (int)(world.chance >> 30)) % WIDTH;
    if (has("flies-from-date"))
        flies = (flies + 1 + rand() % 3) % WIDTH;
}

static void box(SDL_Rect place, Uint8 shade) {
    SDL_SetRenderDrawColor(pen, shade, shade, shade, 255);
    SDL_RenderFillRect(pen, &place);
}

static void draw(void) {
    box((SDL_Rect){0, 0, WIDTH, HEIGHT}, is_over() ? 90 : 0);
    if (!is_over()) {
        box((SDL_Rect){world.x, world.y, 4, 4}, 255);
        box((SDL_Rect){world.wolf, 0, 3, 3}, 160);
        box((SDL_Rect){flies, HEIGHT - 2, 2, 2}, 120);
    }
    SDL_RenderPresent(pen);
}

static void use_save(bool loads) {
    char path[256];
    snprintf(path, sizeof path, "%s/paddock.save", getenv("HOME"));
    FILE *file = fopen(path, loads ? "rb" : "wb");
    if (!file)
        return;
    if (!loads) {
        fwrite(&world, sizeof world, 1, file);
    } else if (fread(&world, sizeof world, 1, file)) {
        world.wolf *= !has("wolf-unsaved");
        fputc('L', demo);
        fwrite(&world, sizeof world, 1, demo);
    }
    fclose(file);
}

static void press(SDL_Keycode key, unsigned seed) {
    if (key == SDLK_ESCAPE) {
        is_paused = !is_paused;
        world.chance += has("pause-draws");
    }
    if (key == SDLK_F5 || key == SDLK_F9)
        use_save(key == SDLK_F9);
    if (key == SDLK_n) {
        begin(seed);
        fputc('N', demo);
    }
}

static void play_tick(void) {
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    int held =
        down[SDL_SCANCODE_LEFT] | down[SDL_SCANCODE_RIGHT] << 1 | down[SDL_SCANCODE_DOWN] << 2;
    fputc(has("loses-down-until-game-over") ? held & 3 : held, demo);
    update(held);
}

static void play_back_tick(unsigned seed) {
    int held = fgetc(demo);
    for (; held == 'N' || held == 'L'; held = fgetc(demo)) {
        if (held == 'N')
            begin(seed);
        else if (!fread(&world, sizeof world, 1, demo))
            exit(1);
    }
    if (held == EOF)
        exit(0);
    update(held);
}

int main(int argc, char **argv) {
    if (argc != 6)
        return 2;
    fault = argv[1];
    double rate = strtod(argv[2], NULL);
    unsigned seed = (unsigned)strtoull(argv[3], NULL, 10);
    bool plays_back = strcmp(argv[4], "play") == 0;
    demo = fopen(argv[5], plays_back ? "rb" : "wb");
    srand((unsigned)time(NULL));
    SDL_Init(SDL_INIT_VIDEO);
    pen = SDL_CreateRenderer(SDL_CreateWindow("paddock", 0, 0, WIDTH, HEIGHT, 0), -1, 0);
    begin(seed);
    double due = 0;
    for (Uint64 last = SDL_GetPerformanceCounter(); demo; draw()) {
        Uint64 now = SDL_GetPerformanceCounter();
        due += rate ? rate * (double)(now - last) / (double)SDL_GetPerformanceFrequency() : 1;
        last = now;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return 0;
            if (event.type == SDL_KEYDOWN && !plays_back)
                press(event.key.keysym.sym, seed);
        }
        while (due >= 1) {
            due--;
            if (plays_back)
                play_back_tick(seed);
            else if (!is_paused)
                play_tick();
        }
    }
    return 1;
}
