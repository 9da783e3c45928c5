#include "console.h"
#include "window.h"

#include <stdlib.h>
#include <sys/resource.h>

static volatile sig_atomic_t stop;

static void on_signal(int signal) {
    stop = signal;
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
    if (options.sdl)
        host_window(game, &options, &stop);
    else
        host_console(game, &options, &stop);
    int status = game_is_over(game) ? game_status(game) : 0;
    if (status)
        game_print_last_words(game);
    game_destroy(game);
    if (status < 0)
        die_of(-status);
    return status < 0 ? 128 - status : status;
}
