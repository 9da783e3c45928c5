#include "inspect.h"
#include "observe.h"
#include "window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static volatile sig_atomic_t stop;

static void on_signal(int signal) {
    stop = signal;
}

// After a clean exit, a client that has snapshots will want to go back to one.
static bool is_finished(const game_t *game) {
    return game_is_over(game) && (game_status(game) != 0 || !game_has_snapshots(game));
}

static void serve(game_t *game, const options_t *options) {
    dt_server_desc_t desc = {.name = basename(options->command[0]), .stop = &stop, .game = game};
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

static void die_of(int signal) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
}

// The host ends as the game did.
int main(int argc, char **argv) {
    static options_t options;
    options = parse_options(argc, argv);
    game_t *game = game_new(&options, &stop);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (options.sdl) {
        host_window(game, &options, &stop);
    } else if (options.unattended) {
        game_begin(game);
        game_run_unattended(game);
    } else {
        serve(game, &options);
    }
    int status = game_is_over(game) ? game_status(game) : 0;
    if (status)
        game_print_last_words(game);
    game_destroy(game);
    if (status < 0)
        die_of(-status);
    return status < 0 ? 128 - status : status;
}
