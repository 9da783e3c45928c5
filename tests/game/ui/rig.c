#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

rig_t *rig_open(uint64_t seed, bool invincible) {
    rig_t *rig = malloc(sizeof *rig);
    assert_non_null(rig);
    *rig = (rig_t){.folder = "/tmp/comedown-ui-XXXXXX"};
    assert_non_null(mkdtemp(rig->folder));
    (void)snprintf(rig->replay, sizeof rig->replay, "%s/replay", rig->folder);
    (void)snprintf(rig->save, sizeof rig->save, "%s/save", rig->folder);
    app_init(&rig->app, &(app_desc_t){.session = {.seed = seed, .invincible = invincible},
                                      .replay_file = rig->replay,
                                      .save_file = rig->save,
                                      .hold_warnings = true});
    lane_init(&rig->lane, &rig->app, false);
    return rig;
}

void rig_close(rig_t *rig) {
    lane_free(&rig->lane);
    app_free(&rig->app);
    unlink(rig->replay);
    unlink(rig->save);
    assert_int_equal(rmdir(rig->folder), 0);
    free(rig);
}

void rig_type(rig_t *rig, const char *keys) {
    for (; *keys; keys++) {
        lane_press(&rig->lane, keypress_from_char(*keys));
        lane_settle(&rig->lane);
    }
}

void rig_press(rig_t *rig, key_code_t code) {
    lane_press(&rig->lane, (keypress_t){.code = code});
}

sim_t *rig_stage(rig_t *rig) {
    return (sim_t *)session_sim(rig->app.session);
}

bool grid_shows(const grid_t *grid, const char *text) {
    for (int y = 0; y < grid->height; y++) {
        char row[GRID_MAX_SIDE + 1] = {0};
        for (int x = 0; x < grid->width; x++) {
            row[x] = grid_at(grid, x, y)->glyph;
        }
        if (strstr(row, text)) {
            return true;
        }
    }
    return false;
}

bool rig_shows(rig_t *rig, const char *text) {
    return grid_shows(lane_screen(&rig->lane), text);
}

int grid_count(const grid_t *grid, char glyph) {
    int count = 0;
    for (int i = 0; i < grid->width * grid->height; i++) {
        count += grid->cells[i].glyph == glyph;
    }
    return count;
}

checkpoint_t rig_checkpoint(const rig_t *rig) {
    return sim_checkpoint(app_sim(&rig->app), app_step(&rig->app));
}

void assert_same_checkpoint(checkpoint_t actual, checkpoint_t expected) {
    assert_int_equal(actual.step, expected.step);
    assert_int_equal(actual.turn, expected.turn);
    assert_int_equal(actual.chunks, expected.chunks);
    assert_memory_equal(actual.digest, expected.digest, sizeof actual.digest);
}

keypress_t random_play_key(rng_t *rng) {
    static const char keys[] = "hjklyubnllluune2"; // drifts east, into new chunks
    return keypress_from_char(keys[RNG_RANGE(rng, 0, sizeof keys - 2)]);
}
