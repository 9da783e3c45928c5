#include "inspect.h"

static state_t *state; // lasts as long as the host
static pid_t opened_in;
static left_out_fn *left_out;

void report_left_out_to(left_out_fn *report) {
    left_out = report;
}

static void find_state(game_t *game, const options_t *options, dt_error_t *error) {
    opened_in = game_process(game);
    state = state_new(opened_in,
                      &(state_desc_t){.fields = options->fields.texts,
                                      .ignore = options->ignore.texts,
                                      .arrays = options->arrays.texts,
                                      .clock = options->clock,
                                      .left_out = left_out},
                      error);
}

void open_state(game_t *game, const options_t *options) {
    if (!options->fields.count || game_is_over(game))
        return;
    dt_error_t error;
    find_state(game, options, &error);
    if (!state)
        give_up("%s", error.message);
}

void try_to_open_state(game_t *game, const options_t *options) {
    dt_error_t error;
    if (!state)
        find_state(game, options, &error);
}

bool is_state_of(const game_t *game) {
    return state && !game_is_over(game) && opened_in == game_process(game);
}

bool list_state(game_t *game, dt_fields_t *fields) {
    if (state && !game_is_over(game))
        state_list(state, game_process(game), fields);
    else if (state)
        dt_int(fields, "exited", true);
    return state != NULL;
}
