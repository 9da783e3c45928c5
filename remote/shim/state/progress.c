#include "progress.h"

#include <stdatomic.h>

static bool has_played;
static atomic_bool between_steps;
static int64_t deadline;

bool is_playing(void) {
    return has_played;
}

bool is_between_steps(void) {
    return between_steps;
}

int64_t step_deadline(void) {
    return deadline;
}

void note_step_ended(void) {
    has_played = true;
    between_steps = true;
}

void note_step_began(int64_t next_input) {
    deadline = next_input;
    between_steps = false;
}
