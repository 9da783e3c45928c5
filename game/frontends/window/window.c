// Square cells, a whole number of real pixels wide, as large as will let the game's own grid fit.
// Room left over becomes more map.
#include "frontends/window/window.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "frontends/window/font.h"
#include "frontends/window/keys.h"

enum {
    SIDE_MIN = 10, // in the window's own units; a smaller window shows fewer cells instead
    SIDE_USUAL = 20,
    DESKTOP_PERCENT = 90, // how much of it a new window may cover
};

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    font_t font;
    SDL_Point pixels; // on a high-density screen, more than the window's size
} window_t;

static int side_to_fit(int width, int height, int least) {
    int side = SDL_min(width / GRID_WIDTH, height / GRID_HEIGHT);
    return SDL_max(side, least);
}

static bool fit_cells(window_t *window) {
    int width = 0;
    SDL_GetWindowSize(window->window, &width, NULL);
    SDL_GetRendererOutputSize(window->renderer, &window->pixels.x, &window->pixels.y);
    int least = SIDE_MIN * window->pixels.x / SDL_max(width, 1);
    int side = side_to_fit(window->pixels.x, window->pixels.y, SDL_max(least, SIDE_MIN));
    return side == window->font.side || font_prepare(&window->font, window->renderer, side);
}

static grid_size_t window_size(void *ctx) {
    window_t *window = ctx;
    fit_cells(window); // if it fails, the old glyphs still serve
    int side = window->font.side;
    return (grid_size_t){window->pixels.x / side, window->pixels.y / side};
}

static input_t translate(window_t *window, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: // SDL sends it for SIGINT and SIGTERM too
        return (input_t){.kind = INPUT_QUIT};
    case SDL_RENDER_DEVICE_RESET:
        font_prepare(&window->font, window->renderer, window->font.side);
        return (input_t){.kind = INPUT_RESIZE};
    case SDL_WINDOWEVENT: {
        Uint8 what = event->window.event;
        // Under a compositor, a window that stops being minimized is not always exposed.
        bool stale = what == SDL_WINDOWEVENT_SIZE_CHANGED || what == SDL_WINDOWEVENT_EXPOSED ||
                     what == SDL_WINDOWEVENT_DISPLAY_CHANGED || what == SDL_WINDOWEVENT_SHOWN ||
                     what == SDL_WINDOWEVENT_RESTORED;
        return (input_t){.kind = stale ? INPUT_RESIZE : INPUT_NONE};
    }
    default: {
        keypress_t key = window_key(event);
        return (input_t){.kind = key.code == CODE_NONE ? INPUT_NONE : INPUT_KEY, .key = key};
    }
    }
}

static uint64_t window_now_ms(void *ctx) {
    (void)ctx;
    return SDL_GetTicks64();
}

// Events that mean nothing to the game, such as the mouse moving, do not cost it a frame.
static input_t window_wait(void *ctx, int timeout_ms) {
    uint64_t start = window_now_ms(ctx);
    input_t event = {.kind = INPUT_NONE};
    SDL_Event raw;
    for (int left = timeout_ms; event.kind == INPUT_NONE && SDL_WaitEventTimeout(&raw, left);) {
        event = translate(ctx, &raw);
        if (timeout_ms != WAIT_FOREVER) {
            int spent = (int)(window_now_ms(ctx) - start);
            left = SDL_max(timeout_ms - spent, 0);
        }
    }
    return event;
}

// Where the line before cell `index` falls. The outer cells take the pixels that are left over.
static int edge(int index, int count, int side, int pixels) {
    if (index == 0 || index == count) {
        return index == 0 ? 0 : pixels;
    }
    return (pixels - count * side) / 2 + index * side;
}

static void draw_backgrounds(const window_t *window, const grid_t *grid) {
    int side = window->font.side;
    for (int y = 0; y < grid->height; y++) {
        const cell_t *row = &grid->cells[(ptrdiff_t)y * grid->width];
        int top = edge(y, grid->height, side, window->pixels.y);
        int bottom = edge(y + 1, grid->height, side, window->pixels.y);
        for (int x = 0, end = 0; x < grid->width; x = end) {
            colour_t colour = row[x].bg;
            while (end < grid->width && row[end].bg == colour) {
                end++;
            }
            int left = edge(x, grid->width, side, window->pixels.x);
            int right = edge(end, grid->width, side, window->pixels.x);
            SDL_SetRenderDrawColor(window->renderer, (Uint8)(colour >> 16), (Uint8)(colour >> 8),
                                   (Uint8)colour, SDL_ALPHA_OPAQUE);
            SDL_RenderFillRect(window->renderer,
                               &(SDL_Rect){left, top, right - left, bottom - top});
        }
    }
}

// The left edge of the square in whose middle a glyph is drawn. Letters are narrower than cells,
// so they leave their own to stand side by side.
static int glyph_left(const font_t *font, cell_t cell, int column) {
    if (!(cell.style & CELL_TEXT)) {
        return column * font->side;
    }
    int letter = cell.anchor * font->side + (column - cell.anchor) * font->pitch;
    return letter - (font->side - font->pitch) / 2;
}

static void window_present(void *ctx, const grid_t *grid) {
    window_t *window = ctx;
    if (SDL_GetWindowFlags(window->window) & SDL_WINDOW_MINIMIZED) {
        return;
    }
    draw_backgrounds(window, grid);
    int side = window->font.side;
    int left = (window->pixels.x - grid->width * side) / 2;
    int top = (window->pixels.y - grid->height * side) / 2;
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            cell_t cell = grid->cells[y * grid->width + x];
            font_draw(&window->font, window->renderer, cell,
                      left + glyph_left(&window->font, cell, x), top + y * side);
        }
    }
    SDL_RenderPresent(window->renderer);
}

static void free_all_but_sdl(window_t *window) {
    font_close(&window->font);
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    free(window);
}

static void discard(window_t *window) {
    free_all_but_sdl(window);
    SDL_Quit(); // destroys the window too
}

// Under X, SDL ends a wait by sending the window a message over a second connection. If the server
// destroys the window before it reads that, Xlib prints an error, so it lasts until our exit.
static void window_close(void *ctx) {
    window_t *window = ctx;
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0) {
        SDL_HideWindow(window->window);
        free_all_but_sdl(window);
    } else {
        discard(window);
    }
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

// Left to itself, SDL would fall back to a window that nobody can see.
static bool start_video(backend_error_t *error) {
    bool chosen = is_set("SDL_VIDEODRIVER");
#ifdef __APPLE__
    bool expected = true;
#else
    bool expected = chosen || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    if (!chosen) {
        SDL_SetHint("SDL_VIDEODRIVER", is_set("WAYLAND_DISPLAY") ? "wayland,x11" : "x11");
    }
#endif
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (expected && SDL_Init(SDL_INIT_VIDEO) == 0 &&
        (chosen || SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0)) {
        return true;
    }
    (void)snprintf(error->text, sizeof error->text, "no display %s. Try --backend terminal.",
                   expected ? "can be opened" : "is set in DISPLAY or WAYLAND_DISPLAY");
    return false;
}

static bool create_window(window_t *window) {
    SDL_Rect desktop;
    int side = SIDE_USUAL;
    if (SDL_GetDisplayUsableBounds(0, &desktop) == 0) {
        side = side_to_fit(desktop.w * DESKTOP_PERCENT / 100, desktop.h * DESKTOP_PERCENT / 100,
                           SIDE_MIN);
    }
    // Hidden at first, because making the renderer may have to make the window again.
    window->window = SDL_CreateWindow(
        "comedown", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, GRID_WIDTH * side,
        GRID_HEIGHT * side, SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->window) {
        return false;
    }
    SDL_SetWindowMinimumSize(window->window, GRID_MIN_WIDTH * SIDE_MIN, GRID_MIN_HEIGHT * SIDE_MIN);
    window->renderer = SDL_CreateRenderer(window->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer) {
        window->renderer = SDL_CreateRenderer(window->window, -1, SDL_RENDERER_SOFTWARE);
    }
    return window->renderer && fit_cells(window);
}

static void terminate(int number) {
    (void)number;
    (void)raise(SIGTERM);
}

// SDL leaves SIGHUP fatal, so closing the terminal that started the game would lose it unsaved.
static void quit_on_hangup(void) {
    struct sigaction before;
    if (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
        sigaction(SIGHUP, &(struct sigaction){.sa_handler = terminate}, NULL);
    }
}

bool window_open(backend_t *backend, backend_error_t *error) {
    window_t *window = calloc(1, sizeof *window);
    if (!window) {
        *error = (backend_error_t){"out of memory."};
        return false;
    }
    if (!start_video(error) || !font_open(&window->font, error)) {
        discard(window);
        return false;
    }
    if (!create_window(window)) {
        (void)snprintf(error->text, sizeof error->text,
                       "no window can be made (%.150s). Try --backend terminal.", SDL_GetError());
        discard(window);
        return false;
    }
    quit_on_hangup();
    SDL_ShowWindow(window->window);
    *backend = (backend_t){
        .ctx = window,
        .size = window_size,
        .wait = window_wait,
        .now_ms = window_now_ms,
        .present = window_present,
        .close = window_close,
        .may_exit = true, // Xlib does, when the server or the window is gone
    };
    return true;
}
