// Lures, the inventory and blasts.
#include "../arena.h"

TEST(the_irresistible_radius_is_lure_plus_two_less_will) {
    static const int32_t at_will_0[] = {0, 4, 5, 5, 6};
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        for (int32_t will = 0; will <= 6; will++) {
            assert_int_equal(lure_radius(item, will), int_max(0, at_will_0[item] - will));
        }
    }
}

TEST(a_dose_pulls_from_inside_its_radius_only) {
    put_item(sim, ITEM_STRONG_DOSE, AT(4, 0), 20); // R is 4
    play(sim, COMMAND_EAST);
    assert_false(happened(sim, EVENT_PULLED));
    play(sim, COMMAND_WEST);
    assert_at(sim->player.at, 2, 0);
}

TEST(a_pull_needs_a_treeless_route_of_at_most_r_steps) {
    for (int32_t wall = 1; wall <= 2; wall++) {
        arena_reset(sim);
        sim->player.will = 2;
        put_item(sim, ITEM_STRONG_DOSE, AT(2, 0), 20); // R is 4; the ways round are 4 and 6 long
        for (int32_t y = -wall; y <= wall; y++) {
            put_tree(sim, AT(1, y));
        }
        play(sim, COMMAND_WEST);
        assert_int_equal(happened(sim, EVENT_PULLED), wall == 1);
        assert_int_equal(sim->player.at.x, wall == 1 ? 0 : -1);
    }
}

TEST(the_nearest_dose_pulls) {
    put_item(sim, ITEM_STRONG_DOSE, AT(3, 0), 20);
    put_item(sim, ITEM_STRONG_DOSE, AT(-2, -2), 20);
    put_item(sim, ITEM_STRONG_DOSE, AT(0, 3), 20);
    play(sim, COMMAND_EAST);
    assert_at(sim->player.at, -1, -1);
}

TEST(a_pull_bumps_whoever_is_in_the_way) {
    put_item(sim, ITEM_STRONG_DOSE, AT(3, 0), 20);
    put_creature(sim, CREATURE_VOICES, AT(1, 0), 0);
    play(sim, COMMAND_WEST);
    assert_null(from(sim, AT(1, 0)));
    assert_at(sim->player.at, 0, 0);
}

TEST(food_and_resistible_doses_are_stored_and_others_consumed) {
    sim->player.will = 4;
    put_item(sim, ITEM_FOOD, AT(1, 0), 20);
    put_item(sim, ITEM_DOSE, AT(2, 0), 70);
    put_item(sim, ITEM_CARDINAL_DOSE, AT(3, 0), 50);
    for (int i = 0; i < 3; i++) {
        play(sim, COMMAND_EAST);
        assert_null(item_at(sim, sim->player.at));
    }
    assert_int_equal(sim->turn, 3);
    assert_int_equal(sim_carried(sim, ITEM_FOOD), 1);
    assert_int_equal(sim_carried(sim, ITEM_DOSE), 1);
    assert_int_equal(sim_carried(sim, ITEM_CARDINAL_DOSE), 0);
    assert_mind(sim, MIND_HIGH, 49);
}

TEST(the_inventory_is_unlimited_and_gives_the_oldest_first) {
    sim->player.will = 4;
    for (int i = 0; i < 1000; i++) {
        carry(sim, ITEM_DOSE, 30 + i % 40);
    }
    play(sim, COMMAND_USE_DOSE);
    assert_mind(sim, MIND_HIGH, 29);
    play(sim, COMMAND_USE_DOSE);
    assert_mind(sim, MIND_HIGH, 29 + 31 - 4 - 1);
    assert_int_equal(sim_carried(sim, ITEM_DOSE), 998);
}

TEST(food_nourishes_twenty) {
    set_mind(sim, MIND_WITHDRAWAL, 5);
    carry(sim, ITEM_FOOD, 20);
    play(sim, COMMAND_EAT);
    assert_mind(sim, MIND_SOBER, 9);
    assert_int_equal(sim_carried(sim, ITEM_FOOD), 0);
}

TEST(each_dose_raises_tolerance_by_its_own_amount) {
    static const int32_t rises[] = {0, 4, 6, 6, 7};
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        arena_reset(sim);
        carry(sim, item, 20);
        play(sim, command_use(item));
        assert_int_equal(sim->player.tolerance, rises[item]);
    }
}

// The southeast quarter of each blast, row by row: k kills, and D destroys too.
static const char *const blasts[ITEM_KIND_COUNT][8] = {
    [ITEM_FOOD] = {"kkk", "kkk", "kkk"},
    [ITEM_DOSE] = {"kkkkk", "kkkkk", "kkkkk", "kkkkk", "kkkkk"},
    [ITEM_CARDINAL_DOSE] = {"DDDDDDD", "Dkk", "Dkk", "D", "D", "D", "D"},
    [ITEM_DIAGONAL_DOSE] = {"Dkk", "kDk", "kkD", "...D", "....D", ".....D", "......D"},
    [ITEM_STRONG_DOSE] = {"kkkkkkk", "kkkkkkk", "kkkkkkk", "kkkkkkk", "kkkkkkk", "kkkkkkk",
                          "kkkkkkk"},
};

static int blast_at(item_kind_t item, point_t cell) {
    const char *row = blasts[item][int_abs(cell.y)];
    return row && (size_t)int_abs(cell.x) < strlen(row) ? row[int_abs(cell.x)] : '.';
}

// The 224 cells within dist 7 of the player, but for the player's own.
static point_t nth_cell(int n) {
    n += n >= 112;
    return AT(n % 15 - 7, n / 15 - 7);
}

TEST(a_blast_kills_the_monsters_in_its_shape_for_no_reward) {
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        arena_reset(sim);
        for (int n = 0; n < 224; n++) {
            put_creature(sim, CREATURE_ANXIETY, nth_cell(n), 0);
        }
        carry(sim, item, 20);
        play(sim, command_use(item));
        for (int n = 0; n < 224; n++) {
            assert_int_equal(from(sim, nth_cell(n)) == NULL, blast_at(item, nth_cell(n)) != '.');
        }
        assert_int_equal(sim->player.anxiety_counter, 0);
    }
}

TEST(only_arms_destroy_trees) {
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        arena_reset(sim);
        for (int n = 0; n < 224; n++) {
            put_tree(sim, nth_cell(n));
        }
        carry(sim, item, 20);
        play(sim, command_use(item));
        for (int n = 0; n < 224; n++) {
            assert_int_equal(world_has_tree(&sim->world, nth_cell(n)),
                             blast_at(item, nth_cell(n)) != 'D');
        }
    }
}

TEST(only_arms_destroy_items) {
    put_item(sim, ITEM_FOOD, AT(6, 0), 20);
    put_item(sim, ITEM_FOOD, AT(1, 1), 20);
    carry(sim, ITEM_CARDINAL_DOSE, 20);
    play(sim, COMMAND_USE_CARDINAL_DOSE);
    assert_null(item_at(sim, AT(6, 0)));
    assert_non_null(item_at(sim, AT(1, 1)));
}

TEST(a_blast_passes_trees_spares_people_and_ends_before_anyone_acts) {
    put_tree(sim, AT(1, 0));
    put_creature(sim, CREATURE_HUNGER, AT(2, 0), 1);
    put_creature(sim, CREATURE_DEPRESSION, AT(-1, 0), 2);
    put_creature(sim, CREATURE_PERSON, AT(0, 1), 0);
    put_creature(sim, CREATURE_SIGNPOST, AT(0, -1), 0);
    carry(sim, ITEM_FOOD, 20);
    play(sim, COMMAND_EAT);
    assert_int_equal(sim->ending, ENDING_NONE);
    assert_int_equal(sim->awake.count, 2);
    assert_non_null(from(sim, AT(0, 1)));
    assert_non_null(from(sim, AT(0, -1)));
}

TEST(a_blast_grows_over_its_listed_reach) {
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        assert_int_equal(item_rules[item].first_reach, item == ITEM_FOOD ? 1 : 2);
    }
    assert_int_equal(blast_effect(ITEM_CARDINAL_DOSE, AT(4, 0), 3), BLAST_MISSES);
    assert_int_equal(blast_effect(ITEM_CARDINAL_DOSE, AT(4, 0), 4), BLAST_DESTROYS);
}
