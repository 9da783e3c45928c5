// Keys, menus and the frame loop.
#include "rig.h"

#include <unistd.h>

#include "ui/help.h"
#include "ui/keys.h"

#define ESC "\033"

static void assert_command(keypress_t key, command_t expected) {
    command_t command = COMMAND_COUNT;
    assert_int_equal(key_to_command(key, &command), expected != COMMAND_COUNT);
    assert_int_equal(command, expected);
}

static void keys_give_the_commands_of_the_manual(void **state) {
    (void)state;
    for (direction_t way = 0; way < DIRECTION_COUNT; way++) {
        int digit = "78946123"[way] - '0';
        assert_command(keypress_from_char("ykuhlbjn"[way]), command_move(way));
        assert_command((keypress_t){.code = (key_code_t)(CODE_NUMPAD0 + digit)}, command_move(way));
    }
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        assert_command(keypress_from_char('1' + (int)item), command_use(item));
    }
    assert_command(keypress_from_char('e'), COMMAND_EAT);
    assert_command((keypress_t){.code = CODE_UP}, COMMAND_NORTH);
    assert_command((keypress_t){.code = CODE_DOWN}, COMMAND_SOUTH);
    assert_command((keypress_t){.code = CODE_LEFT}, COMMAND_WEST);
    assert_command((keypress_t){.code = CODE_RIGHT}, COMMAND_EAST);
    assert_command((keypress_t){CODE_LEFT, .shift = true}, COMMAND_NORTHWEST);
    assert_command((keypress_t){CODE_RIGHT, .shift = true}, COMMAND_NORTHEAST);
    assert_command((keypress_t){CODE_LEFT, .ctrl = true}, COMMAND_SOUTHWEST);
    assert_command((keypress_t){CODE_RIGHT, .alt = true}, COMMAND_SOUTHEAST);
    assert_command((keypress_t){.code = CODE_NUMPAD0 + 5}, COMMAND_COUNT);
    assert_command((keypress_t){CODE_LETTER('L'), .ctrl = true}, COMMAND_COUNT);
}

static void disturb(rig_t *rig, rng_t *rng) {
    static const char *const harmless[] = {"?" ESC, "?llhjjk" ESC,     ESC ESC,
                                           ESC "r", ESC "hl" ESC "\n", " zx09"};
    static const int frame_lengths[] = {0, 1, 16, 99, 1000, 3600000};
    switch (RNG_RANGE(rng, 0, 5)) {
    case 0:
        for (const char *key = harmless[RNG_RANGE(rng, 0, COUNT_OF(harmless) - 1)]; *key; key++) {
            lane_press(&rig->lane, keypress_from_char(*key));
            lane_run_frames(&rig->lane, RNG_RANGE(rng, 0, 1), FRAME_MS);
        }
        break;
    case 1: {
        int width = RNG_RANGE(rng, 1, 130);
        lane_resize(&rig->lane, (grid_size_t){width, RNG_RANGE(rng, 1, 70)});
        break;
    }
    case 2:
        lane_set_drawing(&rig->lane, RNG_RANGE(rng, 0, 1));
        break;
    default: {
        int ms = frame_lengths[RNG_RANGE(rng, 0, COUNT_OF(frame_lengths) - 1)];
        lane_run_frames(&rig->lane, RNG_RANGE(rng, 0, 3), ms);
    }
    }
}

// The disturbed game often gets its next key in mid-animation, so no key is lost there either.
static void no_timing_size_or_ui_key_changes_a_digest(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        rng_t rng = {.state = seed};
        rig_t *calm = rig_open(seed, seed % 2);
        rig_t *disturbed = rig_open(seed, seed % 2);
        for (int i = 0; i < 250; i++) {
            keypress_t key = random_play_key(&rng);
            lane_press(&calm->lane, key);
            lane_settle(&calm->lane);
            lane_press(&disturbed->lane, key);
            disturb(disturbed, &rng);
            assert_same_checkpoint(rig_checkpoint(disturbed), rig_checkpoint(calm));
        }
        assert_true(app_step(&calm->app) > 100);
        rig_close(calm);
        rig_close(disturbed);
    }
}

static void the_screen_has_one_player_and_agrees_with_the_view(void **state) {
    (void)state;
    static const grid_size_t sizes[] = {{63, 43}, {80, 24}, {40, 20}, {255, 255}};
    grid_t view = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        rng_t rng = {.state = i};
        rig_t *rig = rig_open(i, true);
        lane_resize(&rig->lane, sizes[i]);
        for (int step = 0; step < (sizes[i].width < 255 ? 300 : 20); step++) {
            lane_press(&rig->lane, random_play_key(&rng));
            lane_settle(&rig->lane);
            const grid_t *screen = lane_screen(&rig->lane);
            assert_int_equal(grid_count(screen, '@'), 1);
            int at = 0;
            while (screen->cells[at].glyph != '@') {
                at++;
            }
            map_draw_around(app_sim(&rig->app), &rig->app.atlas, 3, &view);
            for (int cell = 0; cell < 7 * 7; cell++) {
                int offset = (cell / 7 - 3) * screen->width + cell % 7 - 3;
                assert_int_equal(view.cells[cell].glyph, screen->cells[at + offset].glyph);
            }
        }
        rig_close(rig);
    }
    grid_free(&view);
}

static void the_sidebar_shows_what_applies(void **state) {
    (void)state;
    rig_t *rig = rig_open(1, false);
    lane_resize(&rig->lane, (grid_size_t){GRID_MIN_WIDTH, GRID_MIN_HEIGHT});
    assert_true(rig_shows(rig, "Withdrawal      15"));
    assert_true(rig_shows(rig, "Will             2"));
    assert_false(rig_shows(rig, "Stunned") || rig_shows(rig, "Panic") || rig_shows(rig, "Friend"));
    assert_false(rig_shows(rig, "-"));

    sim_t *sim = rig_stage(rig);
    sim->player.stun = 3;
    sim->player.panic = 10;
    sim->player.food = 123;
    sim->player.has_killed_anxiety = true;
    sim->player.anxiety_counter = 3;
    sim->friend = (creature_ref_t){true, {-90, 40}};
    static const char *const lines[] = {"Stunned          3",
                                        "Panicking       10",
                                        "Friend          90",
                                        "1 Food         123",
                                        "5 Strong dose    0",
                                        "========----------",
                                        "Esc Menu"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_true(rig_shows(rig, lines[i]));
    }
    sim->friend.set = false; // there is none, which closing would notice
    lane_resize(&rig->lane, (grid_size_t){39, 20});
    assert_true(rig_shows(rig, "Too small"));
    rig_close(rig);
}

static void help_fits_a_plain_terminal_and_scrolls_in_a_smaller_one(void **state) {
    (void)state;
    for (int page = 0; page < HELP_PAGE_COUNT; page++) {
        dialog_t dialog;
        help_page(page, &dialog);
        assert_int_equal(dialog_overflow(&dialog, (rect_t){0, 0, 80, 24}), 0);
    }
    rig_t *rig = rig_open(1, false);
    rig_type(rig, "?");
    assert_true(rig_shows(rig, "about addiction"));
    lane_resize(&rig->lane, (grid_size_t){GRID_MIN_WIDTH, GRID_MIN_HEIGHT});
    rig_type(rig, "ll");
    assert_true(rig_shows(rig, "Down for more"));
    rig_type(rig, "jjjjjjjjjjjjjjjjjjjj");
    assert_false(rig_shows(rig, "Down for more"));
    rig_close(rig);
}

static void the_menu_saves_and_continues(void **state) {
    (void)state;
    rig_t *rig = rig_open(5, true);
    rig_type(rig, ESC "c");
    assert_true(rig_shows(rig, "no saved game"));
    rig_type(rig, "rlljj" ESC "s");
    assert_true(rig_shows(rig, "Saved."));
    checkpoint_t saved = rig_checkpoint(rig);
    rig_type(rig, "nhh" ESC);
    for (int i = 0; i < 3; i++) {
        rig_press(rig, CODE_DOWN);
    }
    rig_press(rig, CODE_ENTER);
    saved.step += 4; // starting anew, two moves and the load
    assert_same_checkpoint(rig_checkpoint(rig), saved);
    assert_true(app_in_play(&rig->app));
    rig_close(rig);
}

static void quitting_saves_only_a_game_worth_going_on_with(void **state) {
    (void)state;
    static const char *const sittings[] = {"q", "l" ESC "nq", "lq"};
    for (size_t i = 0; i < COUNT_OF(sittings); i++) {
        rig_t *rig = rig_open(5, false);
        rig_type(rig, sittings[i]);
        assert_true(rig->app.quit);
        assert_int_equal(access(rig->save, F_OK) == 0, i == 2);
        rig_close(rig);
    }
}

static void the_end_screen_takes_no_move_but_starts_anew(void **state) {
    (void)state;
    rig_t *rig = rig_open(5, false);
    rig_stage(rig)->player.mind = MIND_POINT;
    rig_type(rig, "hjkl");
    uint32_t step = app_step(&rig->app);
    rig_type(rig, "hjkle");
    assert_int_equal(app_step(&rig->app), step);
    assert_true(rig_shows(rig, "You died of exhaustion") && rig_shows(rig, "Tip:"));
    assert_true(rig_shows(rig, "Turns") && rig_shows(rig, "Doses carried"));
    rig_type(rig, "n");
    assert_true(app_in_play(&rig->app));
    assert_int_equal(app_sim(&rig->app)->turn, 0);
    rig_close(rig);
}

static int asked_timeout_ms;

static input_t note_timeout(void *ctx, int timeout_ms) {
    (void)ctx;
    asked_timeout_ms = timeout_ms;
    return (input_t){.kind = INPUT_NONE};
}

// How long the loop would sleep, once it has drawn the game as it stands.
static int sleep_of(rig_t *rig) {
    backend_t real = rig->lane.backend;
    rig->lane.backend.wait = note_timeout;
    lane_run_frames(&rig->lane, 2, 0);
    rig->lane.backend = real;
    return asked_timeout_ms;
}

static void the_loop_sleeps_for_as_long_as_nothing_moves(void **state) {
    (void)state;
    rig_t *rig = rig_open(5, false);
    lane_set_drawing(&rig->lane, true);
    assert_in_range(sleep_of(rig), 50, 200); // a dose shimmers near every start
    rig_stage(rig)->player.mind_state = MIND_HIGH;
    assert_in_range(sleep_of(rig), FRAME_MS, 40);
    rig->app.animation.reduce_motion = true;
    assert_int_equal(sleep_of(rig), WAIT_FOREVER);
    rig_stage(rig)->player.food = 1;
    rig_press(rig, CODE_LETTER('E'));
    assert_int_equal(sleep_of(rig), FRAME_MS);
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_give_the_commands_of_the_manual),
        cmocka_unit_test(no_timing_size_or_ui_key_changes_a_digest),
        cmocka_unit_test(the_screen_has_one_player_and_agrees_with_the_view),
        cmocka_unit_test(the_sidebar_shows_what_applies),
        cmocka_unit_test(help_fits_a_plain_terminal_and_scrolls_in_a_smaller_one),
        cmocka_unit_test(the_menu_saves_and_continues),
        cmocka_unit_test(quitting_saves_only_a_game_worth_going_on_with),
        cmocka_unit_test(the_end_screen_takes_no_move_but_starts_anew),
        cmocka_unit_test(the_loop_sleeps_for_as_long_as_nothing_moves),
    };
    return cmocka_run_group_tests_name("app", tests, NULL, NULL);
}
