// duel on libdoubletake, with no window. Its recordings have a checkpoint after each line.
//
//     duel-ported --play SEED FILE
//     duel-ported --verify FILE [STEP]
#include "show.h"

#include <doubletake.h>
#include <stdlib.h>
#include <string.h>

// In the order of the inputs' bits. Each player has a keyboard.
static const int keys[] = {DT_KEY_LEFT, DT_KEY_RIGHT, DT_KEY_UP, DT_KEY_SPACE, DT_KEY_DOWN};

static void list_body(dt_fields_t *f, const char *name, body_t body) {
    dt_group(f, name);
    dt_int(f, "x", body.x);
    dt_int(f, "y", body.y);
    dt_int(f, "dx", body.dx);
    dt_int(f, "dy", body.dy);
    dt_end(f);
}

static void list_fields(void *unused, dt_fields_t *f) {
    (void)unused;
    dt_step(f, duel.tick);
    dt_turn(f, duel.tick);
    dt_uint(f, "rng", duel.rng);
    dt_list(f, "gunners");
    for (const gunner_t *gunner = duel.gunners; gunner < duel.gunners + PLAYERS; gunner++) {
        dt_group(f, NULL);
        list_body(f, "body", gunner->body);
        list_body(f, "shot", gunner->shot);
        dt_int(f, "facing", gunner->facing);
        dt_int(f, "health", gunner->health);
        dt_int(f, "wins", gunner->wins);
        dt_int(f, "shots_fired", gunner->shots_fired);
        dt_end(f);
    }
    dt_end(f);
}

static void record_checkpoint(FILE *file) {
    char *checkpoint = dt_checkpoint(list_fields, NULL);
    fprintf(file, "%s\n", checkpoint);
    free(checkpoint);
}

// These are as GGPO would have them.
static bool save_game_state(unsigned char **buffer, int *len, int *checksum, int frame) {
    (void)frame;
    *len = sizeof duel;
    *checksum = (int)duel.rng;
    *buffer = malloc((size_t)*len);
    return *buffer && memcpy(*buffer, &duel, sizeof duel);
}

static bool load_game_state(unsigned char *buffer, int len) {
    memcpy(&duel, buffer, (size_t)len);
    return true;
}

static bool take_seat(void *unused, int player, dt_error_t *error) {
    (void)unused, (void)error;
    seat = player;
    return true;
}

static void run_tick(const dt_tick_t *tick, FILE *file) {
    static int ahead_ms;
    buttons_t buttons[PLAYERS] = {0};
    for (int p = 0; p < PLAYERS; p++) {
        for (size_t bit = 0; bit < sizeof keys / sizeof *keys; bit++) {
            buttons[p].held |= dt_input(tick, p, keys[bit]) << bit;
            buttons[p].pressed |= dt_pressed(tick, p, keys[bit]) << bit;
        }
    }
    match_record(tick->predicted ? NULL : file);
    match_tick(buttons);
    if (!tick->predicted)
        record_checkpoint(file);
    int ms = tick->ms ? tick->ms : TICK_MS;
    ahead_ms = (ahead_ms + ms) % TICK_MS;
    int pitch = show_frame(ms, ahead_ms);
    if (pitch && !tick->again) // there is no speaker, so a beep is only noted
        dt_effect("beep", 0);
}

static int play(uint64_t seed, FILE *file) {
    dt_error_t error;
    dt_server_t *remote = dt_server_new(&(dt_server_desc_t){.name = "duel",
                                                            .players = PLAYERS,
                                                            .pixels = true,
                                                            .timing = true,
                                                            .fields = list_fields,
                                                            .save_game_state = save_game_state,
                                                            .load_game_state = load_game_state,
                                                            .free_buffer = free,
                                                            .seat = take_seat},
                                        &error);
    if (!remote) {
        fprintf(stderr, "duel: %s\n", error.message);
        return 2;
    }
    match_begin(seed, file);
    record_checkpoint(file);
    show_frame(0, 0);
    dt_screen_t shown = {.width = WIDTH, .height = HEIGHT, .pixels = pixels[0]};
    dt_tick_t tick;
    for (dt_event_t event; (event = dt_wait_tick(remote, &shown, &tick)) != DT_STOP;) {
        if (event != DT_TICK)
            continue;
        if (dt_pressed(&tick, 0, 'Q'))
            break;
        run_tick(&tick, file);
    }
    dt_server_destroy(remote);
    return 0;
}

static int verify(const char *path, const char *step) {
    FILE *file = open_or_exit(path, "r");
    dt_verifier_t *verifier = dt_verifier_new(
        &(dt_verifier_desc_t){.file = path, .fields = list_fields, .inspect = step});
    char checkpoint[256];
    if (!replay_begin(file))
        dt_verifier_reject(verifier, DT_UNREADABLE, "it is no recording of duel");
    else
        while (dt_verify_step(verifier, fgets(checkpoint, sizeof checkpoint, file)) &&
               replay_tick(file))
            continue;
    puts(dt_verdict(verifier));
    int status = dt_verifier_status(verifier);
    dt_verifier_destroy(verifier);
    return status;
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "--play") == 0)
        return play(strtoull(argv[2], NULL, 10), open_or_exit(argv[3], "w"));
    if (argc >= 3 && strcmp(argv[1], "--verify") == 0)
        return verify(argv[2], argv[3]);
    fputs("Usage: duel-ported --play SEED FILE | --verify FILE [STEP]\n", stderr);
    return 2;
}
