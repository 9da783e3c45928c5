#include "state.h"

struct state {
    const reader_ops_t *ops;
    state_desc_t desc;
    void *reader; // NULL until it is open
    pid_t opened_in;
};

state_t *state_new(const reader_ops_t *reader, const state_desc_t *desc) {
    state_t *state = allocate(sizeof *state);
    *state = (state_t){.ops = reader, .desc = *desc};
    if (reader->prepare && state_has_fields(state))
        reader->prepare(&state->desc);
    return state;
}

bool state_has_fields(const state_t *state) {
    return state->desc.fields && state->desc.fields[0];
}

// False only if it has tried, and failed.
static bool open_if_needed(state_t *state, const game_t *game, dt_error_t *error) {
    if (state->reader || !state_has_fields(state) || game_is_over(game))
        return true;
    state->opened_in = game_process(game);
    state->reader = state->ops->open(&state->desc, state->opened_in, error);
    return state->reader != NULL;
}

void state_open(state_t *state, const game_t *game) {
    dt_error_t error;
    if (!open_if_needed(state, game, &error))
        give_up("%s", error.message);
}

void state_try_to_open(state_t *state, const game_t *game) {
    dt_error_t ignored;
    open_if_needed(state, game, &ignored);
}

bool state_is_readable(const state_t *state, const game_t *game) {
    return state->reader && !game_is_over(game) && state->opened_in == game_process(game);
}

bool state_list(state_t *state, const game_t *game, dt_fields_t *fields) {
    if (!state->reader)
        return false;
    if (game_is_over(game))
        dt_int(fields, "exited", true);
    else
        reader_list_with_clock(state->ops, state->reader, game_process(game), fields);
    return true;
}

void state_list_clock(state_t *state, const game_t *game, dt_fields_t *fields) {
    int64_t ticks;
    if (state->reader && !game_is_over(game) &&
        state->ops->clock(state->reader, game_process(game), &ticks))
        dt_turn(fields, ticks < 0 ? 0 : ticks);
}
