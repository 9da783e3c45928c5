// Usage: arcade MENU SEED FAULT
// A walk on a small board, behind a menu that moves. MENU is what starts the game: "none", a key's
// name, or "click". With "story", Space or D starts an endless film; with "demo", waiting does.
// F5 saves, F9 loads and N starts anew. FAULT is one of those below, or "none".
#include <SDL.h>

enum {
    COLUMNS = 32,
    ROWS = 24,
    ENTRIES = 5
};

struct {
    int x, y, steps;
} game;

static const char *menu, *fault;
static int entry, frame, last_key_frame;

static int is(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

static void save_or_load(int saves) {
    char path[256];
    snprintf(path, sizeof path, "%s/save", getenv("HOME"));
    FILE *file = fopen(path, saves ? "w" : "r");
    size_t size = sizeof game - (is(fault, "unsaved") ? sizeof game.steps : 0);
    if (file && (saves ? fwrite(&game, size, 1, file) : fread(&game, size, 1, file)))
        fclose(file);
}

static void play(SDL_Keycode key, SDL_Window *window) {
    int dx = (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    int dy = (key == SDLK_DOWN) - (key == SDLK_UP);
    int columns = is(fault, "wide") ? SDL_GetWindowSurface(window)->w : COLUMNS;
    game.x = (game.x + dx + columns) % columns;
    game.y = (game.y + dy + ROWS) % ROWS;
    game.steps += dx || dy;
    if (key == SDLK_F5 || key == SDLK_F9)
        save_or_load(key == SDLK_F5);
    if (key == SDLK_n) {
        game.x = game.y = 0;
        game.steps = is(fault, "leftover") ? game.steps : 0;
    }
}

static void choose(const SDL_Event *event) {
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : 0;
    entry = (entry + (key == SDLK_DOWN) - (key == SDLK_UP) + ENTRIES) % ENTRIES;
    last_key_frame = key ? frame : last_key_frame;
    if (is(menu, "story") && (key == SDLK_SPACE || key == SDLK_d))
        menu = "film";
    int clicked = event->type == SDL_MOUSEBUTTONDOWN && event->button.y / 4 == 3;
    if (is(menu, "click") ? clicked : is(menu, SDL_GetKeyName(key)))
        menu = "none";
}

static void draw(SDL_Surface *screen, const Uint32 *tint) {
    int ground = 0x004000 + (is(fault, "scrolls") ? game.x << 18 | game.y << 3 : 0);
    int shows_demo = is(menu, "demo") && frame > last_key_frame + 120;
    SDL_FillRect(screen, NULL, is(menu, "none") ? ground : shows_demo ? 0x400000 : 0x000040);
    if (is(menu, "film"))
        SDL_FillRect(screen, &(SDL_Rect){frame / 18 % COLUMNS, 20, 1, 1}, 0xFFFFFF);
    if (is(menu, "none")) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the planted fault
        SDL_FillRect(screen, &(SDL_Rect){game.x, game.y, 1, 1}, 0xFFFFFF ^ *tint);
        return;
    }
    SDL_FillRect(screen, &(SDL_Rect){frame++ % COLUMNS, 0, 3, 2}, 0xFFFF00);
    SDL_FillRect(screen, &(SDL_Rect){12, 12, 8, 4}, 0xFFFFFF);
    SDL_FillRect(screen, &(SDL_Rect){4, 4 + 4 * entry, 2, 2}, 0xFF0000 + frame);
}

int main(int argc, char **argv) {
    menu = argv[1];
    fault = argv[argc - 1];
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, COLUMNS, ROWS, SDL_WINDOW_RESIZABLE);
    Uint32 *tint = is(fault, "unset") ? malloc(1 << 16) : calloc(1, 1 << 16);
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                exit(0);
            if (!is(menu, "none"))
                choose(&event);
            else if (event.type == SDL_KEYDOWN)
                play(event.key.keysym.sym, window);
        }
        draw(SDL_GetWindowSurface(window), &tint[1 << 13]);
        SDL_UpdateWindowSurface(window);
    }
}
