#include "store/playback.h"

#include "sim/memory.h"

enum {
    BOOKMARK_LEAD = 256, // how many steps back from a rewind's goal the bookmark is left
};

struct playback {
    const replay_t *replay;
    sim_t sim;
    uint32_t step;

    sim_t bookmark;         // saves a rewind from starting over
    uint32_t bookmark_step; // 0 for none

    bool mismatched;
    mismatch_t mismatch;

    bool stuck; // no step after this one can be played
    uint32_t stuck_at;
    problem_t problem;
};

static void get_stuck(playback_t *playback) {
    playback->stuck = true;
    playback->stuck_at = playback->step;
}

static void check_step(playback_t *playback) {
    if (playback->mismatched) {
        return;
    }
    status_t status = mismatch_find(playback->replay, playback->step, &playback->sim,
                                    &playback->mismatch, &playback->problem);
    playback->mismatched = status == STATUS_DESYNC;
    if (status == STATUS_UNREADABLE) {
        get_stuck(playback);
    }
}

playback_t *playback_new(const replay_t *replay, rng_tracer_t tracer) {
    playback_t *playback = memory_zeroed(1, sizeof *playback);
    playback->replay = replay;
    sim_trace(&playback->sim, tracer);
    sim_start(&playback->sim, replay->seed, replay->invincible);
    check_step(playback);
    return playback;
}

void playback_destroy(playback_t *playback) {
    if (playback) {
        sim_free(&playback->sim);
        sim_free(&playback->bookmark);
        mismatch_free(&playback->mismatch);
        free(playback);
    }
}

bool playback_advance(playback_t *playback) {
    if (playback->step == (playback->stuck ? playback->stuck_at : playback->replay->last_step)) {
        return false;
    }
    if (!replay_apply(playback->replay, playback->step + 1, &playback->sim, &playback->problem)) {
        get_stuck(playback);
        return false;
    }
    playback->step++;
    check_step(playback);
    return true;
}

static void advance_to(playback_t *playback, uint32_t step) {
    while (playback->step < step && playback_advance(playback)) {
    }
}

void playback_seek(playback_t *playback, uint32_t step) {
    if (step < playback->step) {
        if (playback->bookmark_step > 0 && playback->bookmark_step <= step) {
            sim_copy(&playback->sim, &playback->bookmark);
            playback->step = playback->bookmark_step;
        } else {
            sim_start(&playback->sim, playback->replay->seed, playback->replay->invincible);
            playback->step = 0;
        }
        if (step - playback->step > BOOKMARK_LEAD) {
            advance_to(playback, step - BOOKMARK_LEAD);
            sim_copy(&playback->bookmark, &playback->sim);
            playback->bookmark_step = playback->step;
        }
    }
    advance_to(playback, step);
}

const sim_t *playback_sim(const playback_t *playback) {
    return &playback->sim;
}

uint32_t playback_step(const playback_t *playback) {
    return playback->step;
}

const mismatch_t *playback_mismatch(const playback_t *playback) {
    return playback->mismatched ? &playback->mismatch : NULL;
}

const problem_t *playback_problem(const playback_t *playback) {
    return playback->stuck ? &playback->problem : NULL;
}

void playback_trace(playback_t *playback, rng_tracer_t tracer) {
    sim_trace(&playback->sim, tracer);
}
