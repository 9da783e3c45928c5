// A small game in a window, for the tests of interruptions. QUIRKS says what it does when its
// player is away, rightly or wrongly. With none, it runs on.
//
// Usage: orchid QUIRKS record|play FILE
#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 64,
    HEIGHT = 48
};

struct {
    int tick, x, bee;
    unsigned chance;
    bool is_away;
} world;

static const char *quirks;
static bool in_menu;
static int held;
static SDL_Window *window;
static SDL_Renderer *pen;
static FILE *demo;

static bool has(const char *quirk) {
    return strstr(quirks, quirk) != NULL;
}

static void update(int keys) {
    world.tick++;
    world.x = (world.x + WIDTH + (keys >> 1) - (keys & 1)) % WIDTH;
    world.chance = world.chance * 1103515245 + 12345;
    world.bee = (world.bee + 1 + (int)(world.chance >> 29)) % (WIDTH * HEIGHT);
}

static void on_window_event(int what) {
    if (what == SDL_WINDOWEVENT_FOCUS_LOST)
        in_menu = has("opens-menu");
    if (what == SDL_WINDOWEVENT_RESIZED && has("resize-draws"))
        world.chance++;
    if (what == SDL_WINDOWEVENT_MINIMIZED && has("minimising-aborts"))
        abort();
}

static void on_key(const SDL_KeyboardEvent *key) {
    int bit = (key->keysym.sym == SDLK_LEFT) | (key->keysym.sym == SDLK_RIGHT) << 1;
    held = key->state ? held | bit : held & ~bit;
    if (key->keysym.sym == SDLK_p && key->state)
        in_menu = false;
}

static void play_frame(void) {
    world.is_away = !(SDL_GetWindowFlags(window) & SDL_WINDOW_INPUT_FOCUS);
    bool waits = in_menu || (world.is_away && has("pauses"));
    if (!waits || has("demo-moves-on"))
        fputc(held, demo);
    if (!waits)
        update(held);
}

static void box(SDL_Rect place, Uint8 shade) {
    SDL_SetRenderDrawColor(pen, shade, shade, shade, 255);
    SDL_RenderFillRect(pen, &place);
}

static void draw(void) {
    box((SDL_Rect){0, 0, WIDTH, HEIGHT}, world.is_away || in_menu ? 60 : 0);
    box((SDL_Rect){world.x, HEIGHT - 4, 4, 4}, 255);
    box((SDL_Rect){world.bee % WIDTH, world.bee / WIDTH, 2, 2}, 160);
    SDL_RenderPresent(pen);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    quirks = argv[1];
    bool plays_back = strcmp(argv[2], "play") == 0;
    demo = fopen(argv[3], plays_back ? "rb" : "wb");
    SDL_Init(SDL_INIT_VIDEO);
    window = SDL_CreateWindow("orchid", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    pen = SDL_CreateRenderer(window, -1, 0);
    for (; demo; draw()) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return 0;
            if (event.type == SDL_WINDOWEVENT)
                on_window_event(event.window.event);
            if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
                on_key(&event.key);
        }
        int keys = plays_back ? fgetc(demo) : 0;
        if (keys == EOF)
            return 0;
        if (plays_back)
            update(keys);
        else
            play_frame();
    }
    return 1;
}
