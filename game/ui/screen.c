#include "ui/screen.h"

#include <cjson/cJSON.h>
#include <stdio.h>

#include "ui/palette.h"
#include "ui/sidebar.h"

enum {
    NOTICE_LINES_MAX = 7,
    PLAYER_CLEARANCE = 2,
    BACKDROP_PERCENT = 60, // how much darker the game is behind the menu and help
};

static rect_t whole(const grid_t *grid) {
    return (rect_t){0, 0, grid->width, grid->height};
}

static rect_t map_window(const grid_t *grid) {
    return (rect_t){0, 0, grid->width - GRID_SIDEBAR_WIDTH, grid->height};
}

static int count_lines(const char *text, int width) {
    int lines = 0;
    for (; *text; lines++) {
        text_wrap(text, width, &text);
    }
    return lines;
}

static void write_wrapped(grid_t *grid, rect_t area, const char *text) {
    for (int y = area.y; y < area.y + area.height && *text; y++) {
        const char *line = text;
        grid_write(grid, area.x, y, line, text_wrap(line, area.width, &text), COLOUR_WHITE);
    }
}

static void ask_for_room(grid_t *grid) {
    char text[96];
    (void)snprintf(text, sizeof text, "Too small: comedown needs %dx%d. Q quits.", GRID_MIN_WIDTH,
                   GRID_MIN_HEIGHT);
    grid_clear(grid, whole(grid), COLOUR_BLACK);
    write_wrapped(grid, whole(grid), text);
}

// Along the top or the bottom of `area`, whichever is farther from the player.
static void draw_notice(const app_t *app, grid_t *grid, rect_t area) {
    char text[sizeof app->notice];
    for (size_t i = 0; i < sizeof text; i++) {
        // Bots find the player by the glyph, which a path in a warning may hold too.
        text[i] = (char)(app->notice[i] == GLYPH_PLAYER ? '?' : app->notice[i]);
    }
    int lines = int_min(count_lines(text, area.width - 2), NOTICE_LINES_MAX);
    bool at_top = app_sim(app)->player.at.y > camera_centre(&app->animation.camera).y;
    rect_t band = {area.x, at_top ? area.y : area.y + area.height - lines, area.width, lines};
    grid_clear(grid, band, BACKGROUND_GLOW);
    write_wrapped(grid, (rect_t){band.x + 1, band.y, band.width - 2, lines}, text);
}

// Help and a desync need all the width there is. The others leave the sidebar clear if they can.
static rect_t dialog_area(const app_t *app, const grid_t *grid) {
    bool wide = app->in_help || (app->viewer && viewer_desync(app->viewer));
    return wide || map_window(grid).width < GRID_MIN_WIDTH ? whole(grid) : map_window(grid);
}

// Below or above the player if it fits there, so that what has just happened stays in view.
static rect_t clear_of_player(const app_t *app, const dialog_t *dialog, rect_t area) {
    int row = app_sim(app)->player.at.y - camera_centre(&app->animation.camera).y + area.height / 2;
    int top = int_clamp(row + PLAYER_CLEARANCE + 1, 0, area.height);
    rect_t below = {area.x, top, area.width, area.height - top - 1};
    rect_t above = {area.x, 0, area.width, int_clamp(row - PLAYER_CLEARANCE, 0, area.height)};
    if (dialog_overflow(dialog, below) == 0) {
        return below;
    }
    return dialog_overflow(dialog, above) == 0 ? above : area;
}

motion_t screen_draw(app_t *app, grid_t *grid) {
    grid_resize(grid, app->size);
    if (grid->width < GRID_MIN_WIDTH || grid->height < GRID_MIN_HEIGHT) {
        ask_for_room(grid);
        return MOTION_NONE;
    }
    const sim_t *sim = app_sim(app);
    rect_t window = map_window(grid);
    motion_t motion = map_draw(sim, &app->animation, &app->atlas, grid, window);
    sidebar_draw(sim, app->viewer ? "Quit" : "Menu", grid);
    if (app->viewer) {
        window = viewer_draw(app->viewer, grid, window);
    }

    dialog_t dialog;
    bool has_dialog = app_dialog(app, &dialog);
    bool over_fade = app->in_menu || app->in_help;
    if (has_dialog && !over_fade) {
        dialog_draw(&dialog, 0, grid, clear_of_player(app, &dialog, dialog_area(app, grid)));
    }
    int fade = animation_fade_percent(&app->animation);
    if (fade > 0) {
        grid_tint(grid, whole(grid), app->animation.fade.colour, fade);
    }
    if (over_fade) {
        grid_tint(grid, whole(grid), COLOUR_BLACK, BACKDROP_PERCENT);
        dialog_draw(&dialog, app->in_help ? app->help_scroll : 0, grid, dialog_area(app, grid));
    }
    if (app->notice[0] && !app->in_help) {
        draw_notice(app, grid, window);
    }
    return motion;
}

char *screen_json(const sim_t *sim) {
    animation_t animation = {0};
    atlas_t atlas = {0};
    grid_t grid = {0};
    animation_cut(&animation, sim);
    grid_resize(&grid, (grid_size_t){GRID_WIDTH, GRID_HEIGHT});
    map_draw(sim, &animation, &atlas, &grid, map_window(&grid));
    sidebar_draw(sim, "Menu", &grid);

    cJSON *screen = cJSON_CreateObject();
    cJSON_AddNumberToObject(screen, "width", grid.width);
    cJSON_AddNumberToObject(screen, "height", grid.height);
    cJSON *glyphs = cJSON_AddArrayToObject(screen, "cells");
    cJSON *fg = cJSON_AddArrayToObject(screen, "fg");
    cJSON *bg = cJSON_AddArrayToObject(screen, "bg");
    for (int i = 0; i < grid.width * grid.height; i++) {
        cJSON_AddItemToArray(glyphs, cJSON_CreateString((char[]){grid.cells[i].glyph, '\0'}));
        cJSON_AddItemToArray(fg, cJSON_CreateNumber(grid.cells[i].fg));
        cJSON_AddItemToArray(bg, cJSON_CreateNumber(grid.cells[i].bg));
    }
    char *text = cJSON_PrintUnformatted(screen);
    cJSON_Delete(screen);
    grid_free(&grid);
    atlas_free(&atlas);
    return text;
}
