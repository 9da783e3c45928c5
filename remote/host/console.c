#include "console.h"

#include "inspect.h"
#include "observe.h"

#include <string.h>

// After a clean exit, a client that has snapshots will want to go back to one.
static bool is_finished(const game_t *game) {
    return game_is_over(game) && (game_status(game) != 0 || !game_has_snapshots(game));
}

static void serve(game_t *game, const options_t *options, const volatile sig_atomic_t *stop) {
    dt_server_desc_t desc = {.name = basename(options->command[0]), .stop = stop, .game = game};
    describe_game(&desc);
    dt_error_t error;
    dt_server_t *server = dt_server_new(&desc, &error);
    if (!server)
        give_up("%s", error.message);
    game_begin(game);
    open_state(game, options);
    dt_key_t key;
    while (!is_finished(game) && dt_wait_key(server, NULL, &key) != DT_STOP)
        game_press(game, &key);
    dt_server_destroy(server);
}

void host_console(game_t *game, const options_t *options, const volatile sig_atomic_t *stop) {
    if (options->unattended) {
        game_begin(game);
        game_run_unattended(game);
    } else {
        serve(game, options, stop);
    }
}
