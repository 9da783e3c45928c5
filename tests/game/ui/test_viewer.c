// The replay viewer, on the real frame loop.
#include "rig.h"

#include <stdio.h>
#include <string.h>

enum {
    STEPS = 200
};

typedef struct {
    replay_t *replay;
    checkpoint_t live[STEPS + 1];
} recording_t;

static replay_t *read_replay(const char *path) {
    problem_t problem;
    replay_t *replay = replay_read(path, &problem);
    assert_non_null(replay);
    return replay;
}

// A sitting in which a quarter in is saved, half way starts anew and three quarters in is loaded.
static void record(uint64_t seed, bool invincible, recording_t *recording) {
    rng_t rng = {.state = seed};
    rig_t *rig = rig_open(seed, invincible);
    app_record(&rig->app);
    for (uint32_t step = 0; step < STEPS; step = app_step(&rig->app)) {
        recording->live[step] = rig_checkpoint(rig);
        if (step == STEPS / 4) {
            rig_type(rig, "\033sr");
        }
        if (step == STEPS / 2 || step == STEPS * 3 / 4) {
            rig_type(rig, step == STEPS / 2 ? "\033n" : "\033c");
        } else {
            lane_press(&rig->lane, random_play_key(&rng));
        }
    }
    recording->live[STEPS] = rig_checkpoint(rig);
    app_quit(&rig->app);
    recording->replay = read_replay(rig->replay);
    rig_close(rig);
}

static rig_t *watch(replay_t *replay) {
    rig_t *rig = rig_open(0, false);
    app_watch(&rig->app, viewer_new(replay, false));
    return rig;
}

static void go_to_turn(rig_t *rig, int turn) {
    char keys[16];
    (void)snprintf(keys, sizeof keys, "g%d\n", turn);
    rig_type(rig, keys);
}

static void fiddle(rig_t *rig, rng_t *rng) {
    static const char keys[] = "  hhhlllkkjdf??";
    int choice = RNG_RANGE(rng, 0, sizeof keys);
    if (choice < (int)sizeof keys - 1) {
        lane_press(&rig->lane, keypress_from_char(keys[choice]));
    } else if (!rig->app.in_help) {
        go_to_turn(rig, RNG_RANGE(rng, 0, 40));
    }
    int frames = RNG_RANGE(rng, 0, 2);
    lane_run_frames(&rig->lane, frames, RNG_RANGE(rng, 0, 300));
    if (RNG_RANGE(rng, 0, 9) == 0) {
        for (int i = RNG_RANGE(rng, 0, 70); i > 0; i--) {
            rig_press(rig, CODE_LEFT);
        }
    }
}

static void it_never_derails_and_a_game_taken_over_replays(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng_t rng = {.state = seed};
        recording_t recording;
        record(seed, seed % 2, &recording);
        rig_t *rig = watch(recording.replay);
        lane_set_drawing(&rig->lane, true);
        for (int i = 0; i < 120; i++) {
            fiddle(rig, &rng);
            assert_same_checkpoint(rig_checkpoint(rig), recording.live[app_step(&rig->app)]);
        }
        assert_null(playback_mismatch(rig->app.viewer->playback));

        uint32_t step = app_step(&rig->app);
        rig->app.in_help = false;
        rig_type(rig, "t");
        assert_null(rig->app.viewer);
        assert_same_checkpoint(rig_checkpoint(rig), recording.live[step]);
        rig_type(rig, "nllkkuuq");
        assert_true(app_step(&rig->app) > step);

        rig_t *again = watch(read_replay(rig->replay));
        rig_type(again, "f");
        assert_null(playback_mismatch(again->app.viewer->playback));
        assert_same_checkpoint(rig_checkpoint(again), rig_checkpoint(rig));
        rig_close(again);
        rig_close(rig);
    }
}

static void it_pauses_steps_changes_speed_and_goes_to_a_turn(void **state) {
    (void)state;
    recording_t recording;
    record(1, true, &recording);
    rig_t *rig = watch(recording.replay);
    lane_run_frames(&rig->lane, 10, 100);
    assert_int_equal(app_step(&rig->app), 8);
    rig_press(rig, CODE_UP);
    lane_run_frames(&rig->lane, 10, 100);
    assert_int_equal(app_step(&rig->app), 28);
    rig_press(rig, CODE_SPACE);
    lane_run_frames(&rig->lane, 10, 100);
    rig_type(rig, "hhl");
    assert_int_equal(app_step(&rig->app), 27);
    assert_true(rig_shows(rig, "Paused") && rig_shows(rig, "step 27/200"));

    rig_type(rig, "g49\b0\n");
    assert_int_equal(app_sim(&rig->app)->turn, 40);
    go_to_turn(rig, 3);
    assert_int_equal(app_sim(&rig->app)->turn, 3);

    char digest[16];
    (void)snprintf(digest, sizeof digest, "%08x", rig_checkpoint(rig).digest[SECTION_WORLD]);
    assert_false(rig_shows(rig, digest));
    rig_type(rig, "d");
    assert_true(rig_shows(rig, digest) && rig_shows(rig, "Chunks") && rig_shows(rig, "Creatures"));

    go_to_turn(rig, 99999);
    assert_true(rig_shows(rig, "The end"));
    go_to_turn(rig, 2); // of the game on screen, not of the first in the file
    assert_in_range(app_step(&rig->app), STEPS / 2, STEPS * 3 / 4);
    rig_close(rig);
}

static void it_stops_at_a_desync_and_shows_what_differs(void **state) {
    (void)state;
    recording_t recording;
    record(1, true, &recording);
    char *digit = strstr(recording.replay->steps[30].checkpoint.text, "\"creatures\":\"") + 13;
    *digit = *digit == '0' ? '1' : '0';
    rig_t *rig = watch(recording.replay);
    rig_type(rig, "f");
    assert_int_equal(app_step(&rig->app), 30);
    assert_true(rig_shows(rig, "Desync at turn") && rig_shows(rig, "creatures"));
    rig_type(rig, "h");
    assert_false(rig_shows(rig, "Desync"));
    rig_type(rig, " ");
    assert_int_equal(app_step(&rig->app), 30);
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_never_derails_and_a_game_taken_over_replays),
        cmocka_unit_test(it_pauses_steps_changes_speed_and_goes_to_a_turn),
        cmocka_unit_test(it_stops_at_a_desync_and_shows_what_differs),
    };
    return cmocka_run_group_tests_name("viewer", tests, NULL, NULL);
}
