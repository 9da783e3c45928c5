#include "serve.h"

#include "protocol.h"

// After a clean exit, a client that has snapshots will want to go back to one.
static bool is_finished(const host_t *host) {
    if (*host->stop)
        return true;
    return game_is_over(host->game) &&
           (game_status(host->game) != 0 || !game_has_snapshots(host->game));
}

// Tells the game's transcript which keys go down, so that it can tell quitting from failing.
static void note_keys(game_t *game, const input_t *input) {
    if (input->has_key)
        game_note_key(game, input->key.code, input->key.ctrl);
    for (int i = 0; i < input->change_count; i++)
        if (input->changes[i].value)
            game_note_key(game, input->changes[i].control, false);
}

static void play(host_t *host, input_t *input) {
    display_t display = host->display;
    note_keys(host->game, input);
    input->is_unseen = (input->is_unseen && host->is_searched) || host->options->is_undrawn;
    display.ops->send_input(display.self, input);
    display.ops->wait_for_input(display.self, input->span);
    display.ops->stepping->look(host);
}

void serve(host_t *host) {
    const stepping_t *stepping = host->display.ops->stepping;
    host->display.ops->wait_for_input(host->display.self, 0);
    game_check_start(host->game);
    stepping->look(host);

    // Only now, since what the server offers may depend on the window that the game has opened.
    dt_server_t *server = host->options->unattended ? NULL : open_server(host);
    while (!is_finished(host)) {
        input_t input = {0};
        bool has_input = server ? stepping->receive(server, &input) : stepping->idle(host, &input);
        if (!has_input)
            break;
        if (!game_is_over(host->game))
            play(host, &input);
    }
    dt_server_destroy(server);
}
