#include "host.h"
#include "serve.h"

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

static void start(host_t *host) {
    const options_t *options = host->options;
    const display_ops_t *display = display_named(options->display);
    const reader_ops_t *reader = reader_named(options->reader);
    if (!reader)
        give_up("this host has no state reader called '%s'; leave out --reader", options->reader);
    if (options->film)
        host->film = film_new(options->film);

    host->game = game_new(options, &stop);
    state_desc_t state = options->state;
    state.ask_for_objects = game_ask_for_objects;
    state.game = host->game;
    state.left_out = host->film ? film_note_left_out : NULL;
    state.user = host->film;
    host->state = state_new(reader, &state);

    game_desc_t desc = {0};
    host->display = (display_t){display, display->open(host->game, options, &desc)};
    if (display->stepping->prepare)
        display->stepping->prepare(host, &desc);
    game_start(host->game, &desc);
}

// The host ends as the game did.
int main(int argc, char **argv) {
    // These last as long as the process, whose end frees them faster than we could.
    static options_t options;
    static host_t host = {.options = &options, .stop = &stop, .step = -1};
    parse_options(&options, argc, argv);
    start(&host);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);

    serve(&host);

    int status = game_is_over(host.game) ? game_status(host.game) : 0;
    if (status)
        game_print_last_words(host.game);
    game_destroy(host.game);
    host.display.ops->close(host.display.self);
    if (status < 0)
        die_of(-status);
    return status < 0 ? 128 - status : status;
}
