// The rules of sight, and each animation, as they reach the grid.
#include "rig.h"

#include <stdlib.h>

#include "ui/palette.h"

enum {
    SIDE = 43
};

typedef struct {
    sim_t sim;
    animation_t animation;
    atlas_t atlas;
    grid_t grid;
    motion_t motion;
} scene_t;

static const grid_size_t window = {SIDE, SIDE};

// A sober player in an empty, unexplored plain.
static int set_up(void **state) {
    scene_t *scene = calloc(1, sizeof *scene);
    sim_start(&scene->sim, 1, false);
    for (int i = 0; i < 4; i++) {
        chunk_t *chunk = world_chunk(&scene->sim.world, (point_t){-(i % 2), -(i / 2)});
        chunk->trees = chunk->explored = (bitmap_t){0};
        chunk->item_count = chunk->sleepers.count = 0;
    }
    scene->sim.awake.count = 0;
    scene->sim.player.mind_state = MIND_SOBER;
    grid_resize(&scene->grid, window);
    *state = scene;
    return 0;
}

static int tear_down(void **state) {
    scene_t *scene = *state;
    sim_free(&scene->sim);
    atlas_free(&scene->atlas);
    grid_free(&scene->grid);
    free(scene);
    return 0;
}

static chunk_t *chunk_at(scene_t *scene, int x, int y) {
    return world_chunk(&scene->sim.world, (point_t){x, y});
}

#define MARK(scene, bitmap, x, y) bitmap_set(&chunk_at(scene, x, y)->bitmap, (point_t){x, y})

static void put_item(scene_t *scene, item_kind_t kind, int x, int y) {
    chunk_t *chunk = chunk_at(scene, x, y);
    chunk->items[chunk->item_count++] = (item_t){.at = {x, y}, .kind = kind};
}

static void put_creature(scene_t *scene, creature_kind_t kind, int x, int y) {
    creature_t creature = {.at = {x, y}, .home = {x, y}, .kind = kind, .bonus = BONUS_SPEED};
    creature_list_add(&scene->sim.awake, &creature);
}

// Draws a frame, and returns the cell at this place in the world.
static cell_t seen(scene_t *scene, int x, int y) {
    scene->motion = map_draw(&scene->sim, &scene->animation, &scene->atlas, &scene->grid,
                             (rect_t){0, 0, SIDE, SIDE});
    point_t centre = camera_centre(&scene->animation.camera);
    return *grid_at(&scene->grid, x - centre.x + SIDE / 2, y - centre.y + SIDE / 2);
}

static void happen(scene_t *scene, event_t event) {
    scene->sim.events[0] = event;
    scene->sim.event_count = 1;
    animation_start(&scene->animation, &scene->sim, window);
}

static void pass(scene_t *scene, int ms) {
    animation_advance(&scene->animation, &scene->sim, ms);
}

static void sight_is_a_disc_that_follows_the_mind(void **state) {
    static const int cases[][3] = {{MIND_WITHDRAWAL, 6, 4},
                                   {MIND_WITHDRAWAL, 7, 5},
                                   {MIND_SOBER, 1, 6},
                                   {MIND_HIGH, 39, 7},
                                   {MIND_HIGH, 40, 8}};
    scene_t *scene = *state;
    MARK(scene, trees, 1, 0); // hides nothing
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene->sim.player.mind_state = (uint8_t)cases[i][0];
        scene->sim.player.mind = cases[i][1] * MIND_POINT;
        seen(scene, 0, 0);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            point_t at = {cell % SIDE - SIDE / 2, cell / SIDE - SIDE / 2};
            bool in_sight = at.x * at.x + at.y * at.y < cases[i][2] * cases[i][2];
            assert_int_equal(scene->grid.cells[cell].glyph != ' ', in_sight);
            assert_int_equal(scene->grid.cells[cell].bg != COLOUR_BLACK, in_sight);
        }
    }
}

static void memory_keeps_terrain_and_items_but_not_creatures(void **state) {
    scene_t *scene = *state;
    for (int x = 10; x <= 12; x++) {
        MARK(scene, explored, x, 0);
    }
    MARK(scene, trees, 10, 0);
    put_item(scene, ITEM_FOOD, 11, 0);
    put_creature(scene, CREATURE_ANXIETY, 12, 0);
    put_item(scene, ITEM_FOOD, 13, 0);
    assert_int_equal(seen(scene, 10, 0).glyph, '#');
    assert_int_equal(seen(scene, 10, 0).bg, RGB(41, 39, 41));
    assert_int_equal(seen(scene, 11, 0).glyph, '%');
    assert_int_equal(seen(scene, 12, 0).glyph, '.');
    assert_int_equal(seen(scene, 13, 0).glyph, ' ');

    MARK(scene, lit, 12, 0);
    assert_int_equal(seen(scene, 12, 0).glyph, 'a');
    assert_int_equal(seen(scene, 12, 0).fg, RGB(208, 70, 72));
    assert_int_equal(seen(scene, 12, 0).bg, RGB(39, 25, 14));
}

static void the_companion_always_shows_and_people_grey_while_high(void **state) {
    scene_t *scene = *state;
    put_creature(scene, CREATURE_PERSON, 15, 0);
    assert_int_equal(seen(scene, 15, 0).glyph, ' ');
    scene->sim.companion = (creature_ref_t){true, {15, 0}};
    assert_int_equal(seen(scene, 15, 0).glyph, 'p');
    assert_int_equal(seen(scene, 15, 0).fg, COLOUR_YELLOW);
    scene->sim.player.mind_state = MIND_HIGH;
    assert_int_equal(seen(scene, 15, 0).fg, COLOUR_GREY);
}

static void reveals_show_things_and_then_terrain(void **state) {
    scene_t *scene = *state;
    put_creature(scene, CREATURE_HUNGER, 15, 0);
    put_item(scene, ITEM_DOSE, 16, 0);
    scene->sim.player.reveal = REVEAL_THINGS;
    assert_int_equal(seen(scene, 15, 0).glyph, 'h');
    assert_int_equal(seen(scene, 16, 0).glyph, 'i');
    assert_int_equal(seen(scene, 17, 0).glyph, ' ');
    scene->sim.player.reveal = REVEAL_ALL;
    assert_int_equal(seen(scene, 17, 0).glyph, '.');
}

static void glow_shows_in_sight_only_and_shrinks_with_will(void **state) {
    scene_t *scene = *state;
    put_item(scene, ITEM_STRONG_DOSE, -7, 0); // out of sight; R is 4 at Will 2
    MARK(scene, explored, -6, 0);
    assert_int_equal(seen(scene, -6, 0).bg, BACKGROUND_DIM);
    assert_int_equal(seen(scene, -4, 0).bg, RGB(48, 52, 109));
    assert_int_equal(seen(scene, -3, 0).bg, BACKGROUND_LIT);
    scene->sim.player.will = 3;
    assert_int_equal(seen(scene, -5, 0).bg, BACKGROUND_GLOW);
    assert_int_equal(seen(scene, -4, 0).bg, BACKGROUND_LIT);
}

static void looking_beyond_the_world_shows_its_future_and_makes_nothing(void **state) {
    scene_t *scene = *state;
    int32_t chunks = scene->sim.world.chunk_count;
    scene->sim.player.reveal = REVEAL_ALL;
    scene->animation.camera = camera_at((point_t){500, -300});
    seen(scene, 500, -300);
    assert_int_equal(scene->sim.world.chunk_count, chunks);
    for (int x = 490; x < 520; x++) {
        bool shown = seen(scene, x, -300).glyph == '#';
        assert_int_equal(shown, bitmap_get(&chunk_at(scene, x, -300)->trees, (point_t){x, -300}));
    }
}

static void trees_pulse_while_high_at_a_pace_set_by_their_place(void **state) {
    scene_t *scene = *state;
    MARK(scene, trees, -2, 3); // 700 + 5 * 6 ms each way
    scene->sim.player.mind_state = MIND_HIGH;
    assert_int_equal(seen(scene, -2, 3).fg, RGB(127, 255, 0));
    assert_int_equal(scene->motion, MOTION_PULSE);
    pass(scene, 365);
    assert_int_equal(seen(scene, -2, 3).fg, RGB(132, 149, 113));
    pass(scene, 365);
    assert_int_equal(seen(scene, -2, 3).fg, RGB(138, 43, 226));
    pass(scene, 730);
    assert_int_equal(seen(scene, -2, 3).fg, RGB(127, 255, 0));
}

static void doses_shimmer(void **state) {
    scene_t *scene = *state;
    seen(scene, 0, 0);
    assert_int_equal(scene->motion, MOTION_NONE);
    put_item(scene, ITEM_DOSE, 3, 0);
    assert_int_equal(seen(scene, 3, 0).fg, RGB(109, 194, 202));
    assert_int_equal(scene->motion, MOTION_SHIMMER);
    pass(scene, 1500);
    assert_int_equal(seen(scene, 3, 0).fg, RGB(204, 220, 255));
    pass(scene, 1500);
    assert_int_equal(seen(scene, 3, 0).fg, RGB(109, 194, 202));
}

static void a_blast_grows_by_one_every_100_ms(void **state) {
    scene_t *scene = *state;
    happen(scene, (event_t){.kind = EVENT_USED, .item = ITEM_CARDINAL_DOSE});
    for (int reach = 2; reach <= 6; reach++) {
        assert_int_equal(seen(scene, reach, 0).bg, COLOUR_RED);
        assert_int_equal(seen(scene, 2, 2).bg, COLOUR_CYAN);
        pass(scene, 99);
        assert_int_not_equal(seen(scene, reach + 1, 0).bg, COLOUR_RED);
        pass(scene, 1);
    }
    assert_true(animation_settled(&scene->animation));
    assert_int_equal(seen(scene, 2, 0).bg, BACKGROUND_LIT);
}

static void withdrawal_dims_the_map(void **state) {
    scene_t *scene = *state;
    scene->sim.player.mind_state = MIND_WITHDRAWAL;
    for (int m = 0; m <= 15; m++) {
        scene->sim.player.mind = m * MIND_POINT;
        int percent = 45 + 50 * m / 15;
        assert_int_equal(seen(scene, 0, 0).fg,
                         RGB(204 * percent / 100, 220 * percent / 100, 255 * percent / 100));
    }
}

static void death_fades_out_holds_and_fades_in_on_the_uncovered_map(void **state) {
    scene_t *scene = *state;
    scene->sim.ending = ENDING_OVERDOSE;
    happen(scene, (event_t){.kind = EVENT_ENDED});
    assert_int_equal(scene->animation.fade.colour, COLOUR_WHITE);
    assert_int_equal(seen(scene, 0, 0).fg, COLOUR_GREY);
    static const int moments[][3] = {// wait, cover, uncovered
                                     {1250, 50, 0}, {1250, 100, 0}, {199, 100, 0},
                                     {1, 100, 1},   {250, 50, 1},   {250, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        assert_false(animation_settled(&scene->animation));
        pass(scene, moments[i][0]);
        assert_int_equal(animation_fade_percent(&scene->animation), moments[i][1]);
        assert_int_equal(seen(scene, 15, 0).glyph == '.', moments[i][2]);
    }
    assert_true(animation_settled(&scene->animation));
}

static void the_camera_recentres_when_sight_touches_the_edge(void **state) {
    scene_t *scene = *state;
    for (int sign = -1; sign <= 1; sign += 2) {
        scene->animation.camera = camera_at((point_t){0, 0});
        scene->sim.player.at.x = 15 * sign; // column 6 or 36, with a radius of 6
        happen(scene, (event_t){.kind = EVENT_MOVED});
        assert_true(animation_settled(&scene->animation));
        scene->sim.player.at.x = 16 * sign;
        happen(scene, (event_t){.kind = EVENT_MOVED});
        pass(scene, 301); // half the time is three quarters of the way
        assert_int_equal(camera_centre(&scene->animation.camera).x, 12 * sign);
        pass(scene, 300);
        assert_false(animation_settled(&scene->animation));
        pass(scene, 1);
        assert_int_equal(camera_centre(&scene->animation.camera).x, 16 * sign);
    }
}

static void the_camera_visits_a_new_friend_and_returns(void **state) {
    scene_t *scene = *state;
    happen(scene, (event_t){.kind = EVENT_FRIEND_APPEARED, .at = {100, 0}});
    pass(scene, 1000);
    assert_int_equal(camera_centre(&scene->animation.camera).x, 75);
    pass(scene, 1000);
    assert_int_equal(camera_centre(&scene->animation.camera).x, 100);
    pass(scene, 602);
    assert_int_equal(camera_centre(&scene->animation.camera).x, 0);

    happen(scene, (event_t){.kind = EVENT_FRIEND_APPEARED, .at = {100, 0}});
    pass(scene, 1000);
    happen(scene, (event_t){.kind = EVENT_MOVED}); // a player who moves must see where
    seen(scene, 0, 0);
    assert_int_equal(grid_count(&scene->grid, '@'), 1);
}

static void reduced_motion_stills_pulse_fade_and_pan(void **state) {
    scene_t *scene = *state;
    scene->animation.reduce_motion = true;
    scene->sim.player.mind_state = MIND_HIGH;
    MARK(scene, trees, 2, 3);
    colour_t before = seen(scene, 2, 3).fg;
    pass(scene, 333);
    assert_int_equal(seen(scene, 2, 3).fg, before);
    assert_int_equal(scene->motion, MOTION_NONE);
    happen(scene, (event_t){.kind = EVENT_FRIEND_APPEARED, .at = {100, 0}});
    assert_true(animation_settled(&scene->animation));
    scene->sim.ending = ENDING_SLAIN;
    happen(scene, (event_t){.kind = EVENT_ENDED});
    assert_true(animation_settled(&scene->animation));
    assert_true(animation_shows_end(&scene->animation, &scene->sim));
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(sight_is_a_disc_that_follows_the_mind),
        SCENE_TEST(memory_keeps_terrain_and_items_but_not_creatures),
        SCENE_TEST(the_companion_always_shows_and_people_grey_while_high),
        SCENE_TEST(reveals_show_things_and_then_terrain),
        SCENE_TEST(glow_shows_in_sight_only_and_shrinks_with_will),
        SCENE_TEST(looking_beyond_the_world_shows_its_future_and_makes_nothing),
        SCENE_TEST(trees_pulse_while_high_at_a_pace_set_by_their_place),
        SCENE_TEST(doses_shimmer),
        SCENE_TEST(a_blast_grows_by_one_every_100_ms),
        SCENE_TEST(withdrawal_dims_the_map),
        SCENE_TEST(death_fades_out_holds_and_fades_in_on_the_uncovered_map),
        SCENE_TEST(the_camera_recentres_when_sight_touches_the_edge),
        SCENE_TEST(the_camera_visits_a_new_friend_and_returns),
        SCENE_TEST(reduced_motion_stills_pulse_fade_and_pan),
    };
    return cmocka_run_group_tests_name("map and animation", tests, NULL, NULL);
}
