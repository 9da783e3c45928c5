// Serves a real-time game for two with almost no rules, and prints its endpoint once it listens.
// Each player's pixel slides while Right is held. M opens a menu that takes one key; Q quits.
// Each tick is an effect that is named after its flags. With K held, it cannot be rolled back.
#include "doubletake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static int seat;
static bool stuck;

static void list_fields(void *unused, dt_fields_t *fields) {
    (void)unused;
    dt_step(fields, game.ticks);
    dt_int(fields, "watched", game.watched);
    dt_int(fields, "seat", seat);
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

static bool save_game_state(unsigned char **buffer, int *len, int *checksum, int frame) {
    *len = sizeof game;
    *checksum = 0;
    *buffer = frame == game.ticks ? malloc((size_t)*len) : NULL;
    return *buffer && memcpy(*buffer, &game, sizeof game);
}

static bool load_game_state(unsigned char *buffer, int len) {
    memcpy(&game, buffer, (size_t)len);
    return !stuck;
}

static bool take_seat(void *unused, int player, dt_error_t *error) {
    (void)unused, (void)error;
    seat = player;
    return true;
}

static void run_tick(const dt_tick_t *tick) {
    static const char *const names[2][2] = {{"plain", "again"}, {"predicted", "predicted again"}};
    dt_effect(names[tick->predicted][tick->again], dt_input(tick, 1, DT_KEY_RIGHT));
    stuck = dt_input(tick, 0, 'K');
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
                                                            .reset = reset,
                                                            .save_game_state = save_game_state,
                                                            .load_game_state = load_game_state,
                                                            .free_buffer = free,
                                                            .seat = take_seat},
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
