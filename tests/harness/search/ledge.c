// A platformer with one life, for the tests of the search. A fall into a pit ends it for good, and
// it then shows the same picture whatever is pressed.
#include <SDL.h>
#include <stdbool.h>

enum {
    VIEW = 160,
    GROUND = 80,
    LENGTH = 900,
    PIT_EVERY = 150,
    PIT_WIDTH = 34,
    SIDE = 8
};

static struct {
    float x, y, fall;
    int stage;
    bool is_dead;
} hero = {.x = 20, .y = GROUND, .stage = 1};

static bool is_pit(float x) {
    return (int)x % PIT_EVERY >= PIT_EVERY - PIT_WIDTH;
}

static void tick(const Uint8 *held) {
    bool stands = hero.y == GROUND && !is_pit(hero.x);
    if (hero.y <= GROUND)
        hero.x +=
            2.0f * (float)(held[SDL_SCANCODE_RIGHT] - (held[SDL_SCANCODE_LEFT] && hero.x > 2));
    hero.fall = stands ? -4.0f * (float)held[SDL_SCANCODE_SPACE] : hero.fall + 0.35f;
    bool was_above = hero.y <= GROUND;
    hero.y += hero.fall;
    if (was_above && hero.y > GROUND && !is_pit(hero.x))
        hero.y = GROUND;
    hero.is_dead = hero.y > GROUND + 30;
    if (hero.x >= LENGTH)
        hero.x = 20, hero.stage++;
}

static void draw(SDL_Renderer *renderer) {
    int left = (int)hero.x - VIEW / 2;
    SDL_SetRenderDrawColor(renderer, hero.is_dead ? 120 : 0, 0, (Uint8)(60 * hero.stage), 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    for (int at = 0; at < VIEW && !hero.is_dead; at++)
        if (left + at >= 0 && !is_pit((float)(left + at)))
            SDL_RenderFillRect(renderer, &(SDL_Rect){at, GROUND + SIDE, 1, 40});
    SDL_RenderFillRect(renderer, &(SDL_Rect){VIEW / 2, (int)hero.y, SIDE, SIDE});
    SDL_RenderPresent(renderer);
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, VIEW, 120, 0), -1, 0);
    for (SDL_Event event;; SDL_Delay(16)) {
        while (SDL_PollEvent(&event))
            if (event.type == SDL_QUIT)
                return 0;
        if (!hero.is_dead)
            tick(SDL_GetKeyboardState(NULL));
        draw(renderer);
    }
}
