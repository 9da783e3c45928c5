// Any bytes are either refused with a reason, or give a game that can be played, and that saves
// and loads again as the same game.
#include <stdlib.h>

#include "sim/memory.h"
#include "store/guard.h"
#include "store/save.h"

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static void require_round_trip(const sim_t *sim) {
    text_t save = save_text(sim);
    sim_t again = {0};
    problem_t problem;
    require(save_parse(&again, save.bytes, save.length, "again", &problem));
    text_t resave = save_text(&again);
    require(strcmp(save.bytes, resave.bytes) == 0);
    free(save.bytes);
    free(resave.bytes);
    sim_free(&again);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// Most changes of bytes only break the JSON. Changing digits reaches the checks behind it.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    rng_t rng = {.state = seed};
    for (size_t i = (size_t)RNG_RANGE(&rng, 0, 2 * (int32_t)size); i < size; i++) {
        if (data[i] >= '0' && data[i] <= '9') {
            data[i] = (uint8_t)RNG_RANGE(&rng, '0', '9');
            return size;
        }
    }
    return LLVMFuzzerMutate(data, size, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = memcpy(memory_zeroed(size + 1, 1), data, size);
    sim_t sim = {0};
    problem_t problem = {0};
    if (save_parse(&sim, bytes, size, "input", &problem)) {
        require_round_trip(&sim);
        for (command_t command = 0; command < COMMAND_NEW_GAME; command++) {
            guard_step(&sim, command);
        }
        guard_audit(&sim);
    } else {
        require(problem.status >= STATUS_UNREADABLE && problem.text[0]);
    }
    sim_free(&sim);
    free(bytes);
    return 0;
}
