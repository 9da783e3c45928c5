// A game with every capability and almost no rules: an @ walks a plane, and R rolls a die.
#ifndef TOY_H
#define TOY_H

#include "doubletake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TOY_LANES = 64,
    TOY_SLOTS = 2,
    TOY_MAX_SIDE = 64,
    TOY_GROUND = 0xB7 // a middle dot, so that views and screens are not all ASCII
};

typedef struct {
    uint64_t rng;
    int step, x, y;
    bool dead;
} toy_state_t;

typedef struct {
    toy_state_t state, saved; // "files" are this one slot
    toy_state_t snapshots[TOY_SLOTS];
    dt_key_t last_key;
    dt_window_t window;
    int frames_drawn;
    struct {
        uint32_t glyph, fg;
    } cells[TOY_MAX_SIDE][TOY_MAX_SIDE];
} toy_t;

static inline void toy_press(const dt_key_t *key) {
    toy_t *toy = key->game;
    toy_state_t *state = &toy->state;
    toy->last_key = *key;
    state->step++;
    state->x += (key->code == DT_KEY_RIGHT) - (key->code == DT_KEY_LEFT);
    state->y += (key->code == DT_KEY_DOWN) - (key->code == DT_KEY_UP);
    state->dead |= key->code == 'X';
    if (key->code == 'R')
        state->rng = DT_TRACE(state->rng + 1);
}

static inline void toy_draw(void *game, dt_screen_t *screen) {
    toy_t *toy = game;
    toy->frames_drawn++;
    for (int y = 0; y < toy->window.height; y++) {
        for (int x = 0; x < toy->window.width; x++) {
            bool here = x == toy->state.x && y == toy->state.y;
            toy->cells[y][x].glyph = here ? '@' : TOY_GROUND;
            toy->cells[y][x].fg = here ? 0xFFFFFF : 0;
        }
    }
    *screen = (dt_screen_t){.width = toy->window.width,
                            .height = toy->window.height,
                            .glyphs = &toy->cells[0][0].glyph,
                            .fg = &toy->cells[0][0].fg,
                            .stride = sizeof toy->cells[0][0],
                            .pitch = TOY_MAX_SIDE};
}

static inline bool toy_view(void *game, int radius, uint32_t *glyphs) {
    int count = (2 * radius + 1) * (2 * radius + 1);
    for (int i = 0; i < count; i++)
        glyphs[i] = i == count / 2 ? '@' : TOY_GROUND;
    return !((toy_t *)game)->state.dead;
}

static inline bool toy_window(void *game, const dt_window_t *window, dt_error_t *error) {
    dt_window_t *own = &((toy_t *)game)->window;
    if (window->width > TOY_MAX_SIDE || window->height > TOY_MAX_SIDE)
        return dt_fail(error, "too large for a toy");
    own->width = window->width ? window->width : own->width;
    own->height = window->height ? window->height : own->height;
    own->draw = window->draw >= 0 ? window->draw : own->draw;
    return true;
}

static inline void toy_fields(void *game, dt_fields_t *fields) {
    const toy_t *toy = game;
    const dt_key_t *key = &toy->last_key;
    dt_step(fields, toy->state.step);
    dt_player(fields, toy->state.x, toy->state.y);
    dt_uint(fields, "rng", toy->state.rng);
    dt_int(fields, "frames_drawn", toy->frames_drawn);
    dt_int(fields, "draw", toy->window.draw);
    dt_group(fields, "key");
    dt_int(fields, "code", key->code);
    dt_int(fields, "character", key->character);
    dt_int(fields, "ctrl_alt_shift", key->ctrl << 2 | key->alt << 1 | key->shift);
    dt_int(fields, "frames", key->timed ? key->frames : -1);
    dt_int(fields, "ms", key->timed ? key->ms : -1);
    dt_end(fields);
}

static inline bool toy_save(void *game, const char *path, dt_error_t *error) {
    toy_t *toy = game;
    if (strcmp(path, "slot") != 0)
        return dt_fail(error, "cannot write %s", path);
    toy->saved = toy->state;
    return true;
}

static inline bool toy_load(void *game, const char *path, dt_error_t *error) {
    toy_t *toy = game;
    if (strcmp(path, "slot") != 0)
        return dt_fail(error, "cannot read %s", path);
    toy->state = toy->saved;
    return true;
}

static inline bool toy_snapshot(void *game, int slot, dt_error_t *error) {
    toy_t *toy = game;
    if (toy->state.dead)
        return dt_fail(error, "nothing is left to keep");
    toy->snapshots[slot] = toy->state;
    return true;
}

static inline bool toy_restore(void *game, int slot, dt_error_t *error) {
    (void)error;
    toy_t *toy = game;
    toy->state = toy->snapshots[slot];
    return true;
}

static inline void toy_read_marks(void *game, int *values) {
    const toy_t *toy = game;
    values[0] = toy->state.x;
    values[1] = toy->state.dead;
}

static inline bool toy_reset(void *game, const dt_reset_t *reset, dt_error_t *error) {
    if (reset->record)
        return dt_fail(error, "cannot record to %s", reset->record);
    ((toy_t *)game)->state = (toy_state_t){.rng = reset->seed};
    return true;
}

static inline void *toy_open_lane(void *first_game, const dt_reset_t *reset, dt_error_t *error) {
    toy_t *toy = calloc(1, sizeof *toy);
    if (!toy || !toy_reset(toy, reset, error)) {
        free(toy);
        return NULL;
    }
    toy->window = ((toy_t *)first_game)->window;
    return toy;
}

static inline dt_server_desc_t toy_start(toy_t *toy) {
    static const char *const endings[] = {"none", "dead"};
    static const dt_mark_t marks[] = {{.name = "east", .count = 3, .climbs = true},
                                      {.name = "ending", .count = 2, .labels = endings}};
    *toy = (toy_t){.window = {.width = 3, .height = 2}};
    return (dt_server_desc_t){
        .name = "toy",
        .game = toy,
        .draw = toy_draw,
        .view = toy_view,
        .window = toy_window,
        .timing = true,
        .fields = toy_fields,
        .trace = true,
        .save = toy_save,
        .load = toy_load,
        .marks = marks,
        .mark_count = 2,
        .read_marks = toy_read_marks,
        .reset = toy_reset,
        .lanes = TOY_LANES,
        .open_lane = toy_open_lane,
        .close_lane = free,
        .snapshot = toy_snapshot,
        .restore = toy_restore,
        .snapshots = TOY_SLOTS,
    };
}

#endif
