// Serves a real-time game for two with almost no rules, and prints its endpoint once it listens.
// Each player's pixel slides while Right is held. M opens a menu that takes one key; Q quits.
#include "doubletake.h"

#include <stdio.h>

enum {
    PLAYERS = 2,
    WIDTH = 70,
    HEIGHT = 3,
    PITCH = 72
};

static struct ticker {
    int ticks, watched, ms, menu_key;
    int x[PLAYERS], taps[PLAYERS], stick[PLAYERS];
    dt_change_t changes[8];
    int change_count;
} game;

static void list_fields(void *unused, dt_fields_t *fields) {
    (void)unused;
    dt_step(fields, game.ticks);
    dt_int(fields, "watched", game.watched);
    dt_int(fields, "ms", game.ms);
    dt_int(fields, "menu_key", game.menu_key);
    dt_list(fields, "players");
    for (int player = 0; player < PLAYERS; player++) {
        dt_group(fields, NULL);
        dt_int(fields, "x", game.x[player]);
        dt_int(fields, "taps", game.taps[player]);
        dt_int(fields, "stick", game.stick[player]);
        dt_end(fields);
    }
    dt_end(fields);
    dt_list(fields, "changes");
    for (int i = 0; i < game.change_count; i++) {
        dt_list(fields, NULL);
        dt_int(fields, NULL, game.changes[i].player);
        dt_int(fields, NULL, game.changes[i].control);
        dt_int(fields, NULL, game.changes[i].value);
        dt_int(fields, NULL, game.changes[i].character);
        dt_end(fields);
    }
    dt_end(fields);
}

// What is beyond the width, and in the top byte, changes with every tick.
static void draw(void *unused, dt_screen_t *screen) {
    (void)unused;
    static uint32_t pixels[HEIGHT][PITCH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < PITCH; x++) {
            bool lit = y < PLAYERS && x == game.x[y];
            pixels[y][x] = x < WIDTH ? (uint32_t)game.ticks << 24 | (lit ? 0xFF8001 : 0)
                                     : (uint32_t)game.ticks;
        }
    }
    *screen = (dt_screen_t){.width = WIDTH, .height = HEIGHT, .pitch = PITCH, .pixels = pixels[0]};
}

static bool reset(void *unused, const dt_reset_t *request, dt_error_t *error) {
    (void)unused, (void)request, (void)error;
    game = (struct ticker){0};
    return true;
}

static void run_tick(const dt_tick_t *tick) {
    game.ticks++;
    game.watched += tick->watched;
    game.ms = tick->ms;
    for (int player = 0; player < PLAYERS; player++) {
        game.x[player] += dt_input(tick, player, DT_KEY_RIGHT);
        game.taps[player] += dt_pressed(tick, player, DT_KEY_SPACE);
        game.stick[player] = dt_input(tick, player, DT_PAD_LEFT_X);
    }
    game.change_count = tick->change_count < 8 ? tick->change_count : 8;
    for (int i = 0; i < game.change_count; i++)
        game.changes[i] = tick->changes[i];
}

int main(void) {
    dt_server_t *server = dt_server_new(&(dt_server_desc_t){.players = PLAYERS,
                                                            .pixels = true,
                                                            .timing = true,
                                                            .draw = draw,
                                                            .fields = list_fields,
                                                            .reset = reset},
                                        NULL);
    puts(dt_server_endpoint(server));
    (void)fflush(stdout);
    dt_tick_t tick;
    while (dt_wait_tick(server, NULL, &tick) == DT_TICK && !dt_pressed(&tick, 0, 'Q')) {
        run_tick(&tick);
        dt_key_t key;
        if (dt_pressed(&tick, 0, 'M') && dt_wait_key(server, NULL, &key) == DT_KEY)
            game.menu_key = key.character;
    }
    dt_server_destroy(server);
    return 0;
}
