#include "stepping.h"

#include "host.h"
#include "protocol.h"

// A fast typist's pace. docs/hosting.md promises it, and stored failures depend on it.
#define KEY_TIME (100 * MILLISECOND)
// A game that draws all the while would seem to hang in a longer pause. Chosen by judgement.
#define LONGEST_PAUSE (5 * SECOND)
// Any length gives the same result, since no key comes. A long one needs fewer round trips.
#define UNATTENDED_STEP (60 * SECOND)
#define FRAME_TIME (SECOND / 60) // the most common refresh rate

static void add_to_film(host_t *host, occasion_t occasion, dt_fields_fn *list_fields) {
    char *checkpoint = dt_checkpoint(list_fields, host);
    uint64_t picture = host->display.ops->hash(host->display.self);
    film_add(host->film, game_time(host->game), checkpoint, picture, occasion);
    free(checkpoint);
}

// ---- By keys -----------------------------------------------------------------------------------
//
// Such a game is filmed only if it has state. Its playback usually runs from start to end without
// waiting for a key, so the shim also stops it whenever it prints, and just before it exits.

static void film_state(host_t *host, occasion_t occasion) {
    if (!host->film || !state_is_readable(host->state, host->game))
        return;
    add_to_film(host, occasion, list_game);
    host->step++;
    if ((uint64_t)host->step == host->options->ticks)
        film_dump(host->film, list_game, host);
}

// Looking for the state is slow, so a program in which it was not found is tried ever more rarely:
// after 1, 2, 4, 8 and so on of its writes.
static void film_playback(host_t *host, occasion_t occasion) {
    static uint64_t tries;
    if (!host->film)
        return;
    bool is_power_of_two = (tries & (tries - 1)) == 0;
    if (occasion != OCCASION_OUTPUT || is_power_of_two)
        state_try_to_open(host->state, host->game);
    tries++;
    film_state(host, occasion);
}

static void look_in_mid_step(void *context, occasion_t occasion) {
    host_t *host = context;
    if (host->options->unattended)
        film_playback(host, occasion);
    else
        film_state(host, occasion);
}

static void ask_for_stops(host_t *host, game_desc_t *desc) {
    if (!host->film || !state_has_fields(host->state))
        return;
    desc->last_occasion = host->options->unattended ? OCCASION_OUTPUT : OCCASION_EXIT;
    desc->on_stop = look_in_mid_step;
    desc->observer = host;
}

// Ctrl+Alt+Shift+F12 stands for a player who presses nothing. docs/hosting.md promises it.
static bool is_wait(const dt_key_t *key) {
    return key->code == DT_KEY_F1 + 11 && key->ctrl && key->alt && key->shift;
}

static bool receive_key(dt_server_t *server, input_t *input) {
    dt_key_t *key = &input->key;
    dt_event_t event;
    while ((event = dt_wait_key(server, NULL, key)) == DT_AGAIN)
        continue;
    if (event != DT_KEY)
        return false;
    input->has_key = !is_wait(key);
    input->span = key->timed ? MIN(key->frames * MILLISECOND * key->ms, LONGEST_PAUSE) : KEY_TIME;
    return true;
}

static bool idle_until_key_is_needed(const host_t *host, input_t *input) {
    input->span = UNATTENDED_STEP;
    return !game_needs_input(host->game);
}

static void look_after_key(host_t *host) {
    if (!host->options->unattended) {
        state_open(host->state, host->game);
        film_state(host, OCCASION_WAIT);
    } else if (game_needs_input(host->game)) {
        film_playback(host, OCCASION_WAIT);
    }
}

const stepping_t by_keys = {.prepare = ask_for_stops,
                            .receive = receive_key,
                            .idle = idle_until_key_is_needed,
                            .look = look_after_key};

// ---- By ticks ----------------------------------------------------------------------------------
//
// Such a game is filmed after every tick, with or without state.

static int64_t length_of_tick(int milliseconds) {
    return milliseconds ? milliseconds * MILLISECOND : FRAME_TIME;
}

static bool receive_tick(dt_server_t *server, input_t *input) {
    dt_tick_t tick;
    dt_event_t event;
    while ((event = dt_wait_tick(server, NULL, &tick)) == DT_AGAIN)
        continue;
    if (event != DT_TICK)
        return false;
    input->changes = tick.changes;
    input->change_count = tick.change_count;
    input->is_unseen = !tick.watched;
    input->span = length_of_tick(tick.ms);
    return true;
}

static bool idle_for_a_tick(const host_t *host, input_t *input) {
    input->span = length_of_tick(host->options->frame_ms);
    return (uint64_t)host->step < host->options->ticks;
}

static void look_after_tick(host_t *host) {
    host->step++;
    state_open(host->state, host->game);
    if (host->film && !game_is_over(host->game))
        add_to_film(host, OCCASION_WAIT, list_step_and_game);
}

const stepping_t by_ticks = {
    .players = 1, .receive = receive_tick, .idle = idle_for_a_tick, .look = look_after_tick};
