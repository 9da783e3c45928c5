#include "ui/viewer.h"

#include "sim/memory.h"
#include "ui/keys.h"

static const int steps_per_second[] = {1, 2, 4, 8, 20, 50, 125, 500};

enum {
    NORMAL_SPEED = 3,
    FASTEST_SPEED = COUNT_OF(steps_per_second) - 1,
    FULL_SPEED_STEPS = 1000, // in each frame: few enough that keys are still heard
    CATCH_UP_MS = 250,       // after a stall or a suspend, skip no more than this
    ASKED_TURN_MAX = 99999999,
};

viewer_t *viewer_new(replay_t *replay, bool full_speed) {
    viewer_t *viewer = memory_zeroed(1, sizeof *viewer);
    *viewer = (viewer_t){.replay = replay,
                         .playback = playback_new(replay, (rng_tracer_t){0}),
                         .full_speed = full_speed,
                         .speed = NORMAL_SPEED};
    return viewer;
}

void viewer_destroy(viewer_t *viewer) {
    if (viewer) {
        playback_destroy(viewer->playback);
        replay_destroy(viewer->replay);
        free(viewer);
    }
}

const mismatch_t *viewer_desync(const viewer_t *viewer) {
    const mismatch_t *mismatch = playback_mismatch(viewer->playback);
    return mismatch && mismatch->actual.step == playback_step(viewer->playback) ? mismatch : NULL;
}

bool viewer_finished(const viewer_t *viewer) {
    return playback_step(viewer->playback) == viewer->replay->last_step || viewer->stuck ||
           viewer_desync(viewer);
}

bool viewer_playing(const viewer_t *viewer) {
    return !viewer->paused && !viewer->asking && !viewer_finished(viewer);
}

int viewer_steps_per_second(const viewer_t *viewer) {
    return steps_per_second[viewer->speed];
}

static viewer_outcome_t step_forward(viewer_t *viewer) {
    if (!playback_advance(viewer->playback)) {
        viewer->stuck = playback_problem(viewer->playback) != NULL;
        return VIEWER_STAYED;
    }
    bool loaded = viewer->replay->steps[playback_step(viewer->playback)].is_load;
    return loaded ? VIEWER_JUMPED : VIEWER_STEPPED;
}

static void rewind_to(viewer_t *viewer, uint32_t step) {
    viewer->stuck = false;
    playback_seek(viewer->playback, step);
}

viewer_outcome_t viewer_advance(viewer_t *viewer, int ms) {
    int step_ms = 1000 / viewer_steps_per_second(viewer);
    viewer->owed_ms += int_min(ms, CATCH_UP_MS);
    int due = viewer->full_speed ? FULL_SPEED_STEPS : viewer->owed_ms / step_ms;
    viewer->owed_ms %= step_ms;

    viewer_outcome_t outcome = VIEWER_STAYED;
    for (; due > 0 && !viewer_finished(viewer); due--) {
        viewer_outcome_t last = step_forward(viewer);
        outcome = outcome == VIEWER_JUMPED || last == VIEWER_STAYED ? outcome : last;
    }
    // A desync is shown as it stands, and full speed leaves no time to animate.
    bool cut = viewer->full_speed || viewer_desync(viewer);
    return cut && outcome == VIEWER_STEPPED ? VIEWER_JUMPED : outcome;
}

// A file may hold several games, each counting turns anew. Look in the one on screen, and from
// there on.
static void go_to_turn(viewer_t *viewer, int32_t turn) {
    const replay_step_t *steps = viewer->replay->steps;
    const sim_t *sim = playback_sim(viewer->playback);
    if (sim->turn >= turn) {
        uint32_t start = playback_step(viewer->playback);
        while (start > 0 && (steps[start].is_load || steps[start].command != COMMAND_NEW_GAME)) {
            start--;
        }
        rewind_to(viewer, start);
    }
    while (sim->turn < turn && !viewer_finished(viewer)) {
        step_forward(viewer);
    }
}

static viewer_outcome_t prompt_key(viewer_t *viewer, keypress_t key) {
    if (key.code >= CODE_D0 && key.code <= CODE_NUMPAD9) {
        int32_t digit = (int32_t)(key.code - CODE_D0) % 10;
        viewer->asked_turn = int_min(int_max(viewer->asked_turn, 0) * 10 + digit, ASKED_TURN_MAX);
    } else if (key.code == CODE_BACKSPACE) {
        viewer->asked_turn = viewer->asked_turn > 9 ? viewer->asked_turn / 10 : -1;
    } else if (key.code == CODE_ESC || key.code == CODE_ENTER) {
        viewer->asking = false;
        if (key.code == CODE_ENTER && viewer->asked_turn >= 0) {
            viewer->paused = true;
            go_to_turn(viewer, viewer->asked_turn);
            return VIEWER_JUMPED;
        }
    }
    return VIEWER_STAYED;
}

static viewer_outcome_t direction_key(viewer_t *viewer, command_t way) {
    uint32_t step = playback_step(viewer->playback);
    if (way == COMMAND_EAST) {
        viewer->paused = true;
        return step_forward(viewer);
    }
    if (way == COMMAND_WEST) {
        viewer->paused = true;
        rewind_to(viewer, step > 0 ? step - 1 : 0);
        return VIEWER_JUMPED;
    }
    if (way == COMMAND_NORTH || way == COMMAND_SOUTH) {
        viewer->full_speed = false;
        viewer->owed_ms = 0;
        viewer->speed =
            int_clamp(viewer->speed + (way == COMMAND_NORTH ? 1 : -1), 0, FASTEST_SPEED);
    }
    return VIEWER_STAYED;
}

viewer_outcome_t viewer_key(viewer_t *viewer, keypress_t key) {
    command_t way = COMMAND_COUNT;
    if (viewer->asking) {
        return prompt_key(viewer, key);
    }
    if (key_to_command(key, &way)) {
        return direction_key(viewer, way);
    }
    if (key.code == CODE_SPACE) {
        viewer->paused = !viewer->paused;
    } else if (key_letter(key) == 'F') {
        viewer->full_speed = !viewer->full_speed;
        viewer->paused = false;
    } else if (key_letter(key) == 'G') {
        viewer->asking = true;
        viewer->asked_turn = -1;
    } else if (key_letter(key) == 'D') {
        viewer->overlay = !viewer->overlay;
    } else if (key_letter(key) == 'T') {
        return VIEWER_TAKE_OVER;
    }
    return key.code == CODE_ESC ? VIEWER_QUIT : VIEWER_STAYED;
}
