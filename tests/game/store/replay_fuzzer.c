// Any bytes are either refused with a reason, or give a replay that can be played and rewound.
#include <stdlib.h>

#include "store/playback.h"

enum {
    STEPS_MAX = 50,
};

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    problem_t problem = {0};
    replay_t *replay = replay_parse("input", (const char *)data, size, &problem);
    if (!replay) {
        require(problem.status >= STATUS_UNREADABLE && problem.text[0]);
        return 0;
    }
    playback_t *playback = playback_new(replay, (rng_tracer_t){0});
    playback_seek(playback, STEPS_MAX);
    playback_seek(playback, 1);
    if (playback_mismatch(playback)) {
        char *description = mismatch_describe(playback_mismatch(playback));
        require(description[0]);
        free(description);
    }
    playback_destroy(playback);
    replay_destroy(replay);
    return 0;
}
