#include "console.h"

#include "film.h"
#include "inspect.h"
#include "observe.h"

#include <string.h>

// After a clean exit, a client that has snapshots will want to go back to one.
static bool is_finished(const game_t *game) {
    return game_is_over(game) && (game_status(game) != 0 || !game_has_snapshots(game));
}

static const options_t *options;
static uint64_t takes; // in the film so far

static void take(game_t *game, occasion_t occasion) {
    film_take(game, occasion, list_terminal_fields, game, terminal_hash(game));
    if (takes++ == options->ticks)
        film_dump(options, list_terminal_fields, game);
}

static void film_live(game_t *game, occasion_t occasion) {
    if (options->film && is_state_of(game))
        take(game, occasion);
}

// Looking for the state is slow, so a program in which it was not found is tried ever more rarely.
static void film_playback(game_t *game, occasion_t occasion) {
    static uint64_t tries;
    if (!options->film || !options->fields.count || game_is_over(game))
        return;
    if (occasion != OCCASION_OUTPUT || (tries & (tries - 1)) == 0)
        try_to_open_state(game, options);
    tries++;
    if (is_state_of(game))
        take(game, occasion);
}

// The step says which take of the film goes with a checkpoint.
static void list_fields(void *game, dt_fields_t *fields) {
    if (takes)
        dt_step(fields, (int64_t)takes - 1);
    list_terminal_fields(game, fields);
}

static void serve(game_t *game, const volatile sig_atomic_t *stop) {
    dt_server_desc_t desc = {
        .name = basename(options->command[0]), .stop = stop, .game = game, .fields = list_fields};
    describe_game(&desc);
    dt_error_t error;
    dt_server_t *server = dt_server_new(&desc, &error);
    if (!server)
        give_up("%s", error.message);
    game_on_stop(game, film_live);
    game_begin(game);
    open_state(game, options);
    film_live(game, OCCASION_WAIT);
    dt_key_t key;
    while (!is_finished(game) && dt_wait_key(server, NULL, &key) != DT_STOP) {
        game_press(game, &key);
        film_live(game, OCCASION_WAIT);
    }
    dt_server_destroy(server);
}

static void run_unattended(game_t *game) {
    game_on_stop(game, film_playback);
    game_begin(game);
    game_run_unattended(game);
    film_playback(game, OCCASION_WAIT);
}

void host_console(game_t *game, const options_t *wanted, const volatile sig_atomic_t *stop) {
    options = wanted;
    film_open(options);
    if (options->unattended)
        run_unattended(game);
    else
        serve(game, stop);
}
