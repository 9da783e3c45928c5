#include "inspect.h"

#include "state/state.h"

static state_t *state; // lasts as long as the host

void open_state(game_t *game, const options_t *options) {
    if (!options->fields.count || game_is_over(game))
        return;
    dt_error_t error;
    state = state_new(game_process(game),
                      &(state_desc_t){.fields = options->fields.texts,
                                      .ignore = options->ignore.texts,
                                      .arrays = options->arrays.texts,
                                      .clock = options->clock},
                      &error);
    if (!state)
        give_up("%s", error.message);
}

bool list_state(game_t *game, dt_fields_t *fields) {
    if (state && !game_is_over(game))
        state_list(state, game_process(game), fields);
    else if (state)
        dt_int(fields, "exited", true);
    return state != NULL;
}
