// Turns, overrides, Mind and the deaths.
#include "../arena.h"

TEST(a_step_goes_in_any_of_eight_directions_and_takes_a_turn) {
    static const point_t cells[] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0},
                                    {1, 0},   {-1, 1}, {0, 1},  {1, 1}};
    for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        arena_reset(sim);
        play(sim, command_move(direction));
        assert_at(sim->player.at, cells[direction].x, cells[direction].y);
        assert_int_equal(sim->turn, 1);
        assert_mind(sim, MIND_SOBER, 19);
    }
}

TEST(a_step_passes_between_diagonal_trees) {
    put_tree(sim, AT(1, 0));
    put_tree(sim, AT(0, 1));
    play(sim, COMMAND_SOUTHEAST);
    assert_at(sim->player.at, 1, 1);
}

TEST(a_tree_or_a_missing_item_costs_nothing) {
    put_tree(sim, AT(1, 0));
    put_creature(sim, CREATURE_DEPRESSION, AT(-1, 0), 2);
    sim_t before = {0};
    sim_copy(&before, sim);
    play(sim, COMMAND_EAST);
    assert_true(happened(sim, EVENT_BLOCKED));
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        play(sim, command_use(item));
        assert_true(happened(sim, EVENT_ITEM_MISSING));
    }
    assert_same_game(sim, &before);
    sim_free(&before);
}

TEST(overrides_come_in_order_dose_stun_panic_lure) {
    static const event_kind_t order[] = {EVENT_COMPELLED, EVENT_STUNNED, EVENT_PANICKED,
                                         EVENT_PULLED};
    for (int first = 0; first < 4; first++) {
        arena_reset(sim);
        if (first == 0) {
            carry(sim, ITEM_DOSE, 20);
        }
        sim->player.stun = first <= 1;
        sim->player.panic = first <= 2;
        put_item(sim, ITEM_STRONG_DOSE, AT(3, 0), 205);
        play(sim, COMMAND_EAT);
        assert_int_equal(sim->events[0].kind, order[first]);
        assert_int_equal(sim->turn, 1);
    }
}

TEST(the_oldest_irresistible_dose_is_forced_on_its_carrier) {
    sim->player.will = 4;
    carry(sim, ITEM_DOSE, 70);
    carry(sim, ITEM_STRONG_DOSE, 30);
    carry(sim, ITEM_CARDINAL_DOSE, 50);
    play(sim, COMMAND_EAST);
    assert_at(sim->player.at, 0, 0);
    assert_mind(sim, MIND_HIGH, 29);
    assert_int_equal(sim_carried(sim, ITEM_DOSE), 1);
    assert_int_equal(sim_carried(sim, ITEM_CARDINAL_DOSE), 1);
}

TEST(stun_holds_the_player_and_falls_with_panic_for_each_ap) {
    sim->player.stun = 2;
    sim->player.panic = 5;
    play(sim, COMMAND_EAST);
    assert_at(sim->player.at, 0, 0);
    assert_int_equal(sim->player.stun, 1);
    assert_int_equal(sim->player.panic, 4);
}

TEST(panic_steps_to_any_neighbour_but_a_tree) {
    uint32_t seen = 0;
    for (int i = 0; i < 80; i++) {
        arena_reset(sim);
        put_tree(sim, AT(1, 0));
        sim->player.panic = 1;
        play(sim, COMMAND_EAST);
        seen |= 1U << ((sim->player.at.y + 1) * 3 + sim->player.at.x + 1);
    }
    assert_int_equal(seen, 0x1cf);
}

TEST(panic_bumps_an_occupant_and_stands_still_when_walled_in) {
    for (direction_t direction = 1; direction < DIRECTION_COUNT; direction++) {
        put_tree(sim, point_step(AT(0, 0), direction));
    }
    put_creature(sim, CREATURE_ANXIETY, AT(-1, -1), 0);
    sim->player.panic = 2;
    play(sim, COMMAND_EAST);
    assert_null(from(sim, AT(-1, -1)));
    put_tree(sim, AT(-1, -1));
    play(sim, COMMAND_EAST);
    assert_at(sim->player.at, 0, 0);
    assert_int_equal(sim->turn, 2);
}

TEST(seven_bumped_anxieties_give_one_will) {
    for (int kills = 1; kills <= 7; kills++) {
        put_creature(sim, CREATURE_ANXIETY, AT(1, 0), 0);
        play(sim, COMMAND_EAST);
        assert_int_equal(sim->player.anxiety_counter, kills % 7);
        assert_int_equal(sim->player.will, 2 + kills / 7);
    }
    assert_true(sim->player.has_killed_anxiety);
}

TEST(will_stops_at_six) {
    set_mind(sim, MIND_HIGH, 50);
    sim->player.will = 6;
    sim->player.anxiety_counter = 6;
    put_creature(sim, CREATURE_ANXIETY, AT(1, 0), 0);
    play(sim, COMMAND_EAST);
    assert_int_equal(sim->player.will, 6);
    assert_int_equal(sim->player.anxiety_counter, 0);
}

typedef struct {
    mind_state_t state;
    int32_t points;
    mind_state_t next_state;
    int32_t next_points;
} change_t;

static void assert_changes(sim_t *sim, void (*event)(sim_t *), const change_t *changes,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        set_mind(sim, changes[i].state, changes[i].points);
        event(sim);
        assert_mind(sim, changes[i].next_state, changes[i].next_points);
    }
}

static void nourish_by_three(sim_t *sim) {
    mind_nourish(sim, 3);
}

static void dose_by_thirty(sim_t *sim) {
    sim->player.tolerance = 10;
    mind_dose(sim, (dose_t){.kind = ITEM_DOSE, .strength = 40});
}

TEST(sober_and_high_run_out_into_withdrawal_fifteen) {
    static const change_t changes[] = {{MIND_SOBER, 1, MIND_WITHDRAWAL, 15},
                                       {MIND_HIGH, 1, MIND_WITHDRAWAL, 15},
                                       {MIND_HIGH, 0, MIND_WITHDRAWAL, 15},
                                       {MIND_WITHDRAWAL, 2, MIND_WITHDRAWAL, 1}};
    assert_changes(sim, stand, changes, COUNT_OF(changes));
}

TEST(nourishment_lifts_withdrawal_into_sober_and_is_lost_on_the_high) {
    static const change_t changes[] = {{MIND_WITHDRAWAL, 12, MIND_WITHDRAWAL, 15},
                                       {MIND_WITHDRAWAL, 13, MIND_SOBER, 1},
                                       {MIND_SOBER, 5, MIND_SOBER, 8},
                                       {MIND_SOBER, 19, MIND_SOBER, 20},
                                       {MIND_HIGH, 9, MIND_HIGH, 9}};
    assert_changes(sim, nourish_by_three, changes, COUNT_OF(changes));
}

TEST(a_bite_takes_twenty) {
    static const change_t changes[] = {
        {MIND_HIGH, 50, MIND_HIGH, 30},      {MIND_HIGH, 5, MIND_HIGH, 0},
        {MIND_SOBER, 20, MIND_SOBER, 0},     {MIND_SOBER, 19, MIND_WITHDRAWAL, 14},
        {MIND_SOBER, 3, MIND_WITHDRAWAL, 0}, {MIND_WITHDRAWAL, 15, MIND_WITHDRAWAL, 0}};
    assert_changes(sim, mind_bite, changes, COUNT_OF(changes));
}

TEST(a_dose_gives_its_strength_less_the_tolerance_before_it) {
    static const change_t changes[] = {{MIND_WITHDRAWAL, 9, MIND_HIGH, 30},
                                       {MIND_SOBER, 9, MIND_HIGH, 30},
                                       {MIND_HIGH, 9, MIND_HIGH, 39}};
    assert_changes(sim, dose_by_thirty, changes, COUNT_OF(changes));
}

TEST(a_dose_gives_at_least_fifteen) {
    sim->player.tolerance = 100;
    mind_dose(sim, (dose_t){.kind = ITEM_DOSE, .strength = 70});
    assert_mind(sim, MIND_HIGH, 15);
}

TEST(a_dose_to_78_or_79_reveals_for_good) {
    static const int32_t strengths[] = {77, 78, 20, 79, 78};
    static const reveal_t reveals[] = {REVEAL_NONE, REVEAL_THINGS, REVEAL_THINGS, REVEAL_ALL,
                                       REVEAL_ALL};
    for (size_t i = 0; i < COUNT_OF(strengths); i++) {
        set_mind(sim, MIND_SOBER, 20);
        sim->player.tolerance = 0;
        carry(sim, ITEM_DOSE, strengths[i]);
        play(sim, COMMAND_USE_DOSE);
        assert_int_equal(sim->player.reveal, reveals[i]);
    }
}

TEST(sight_follows_the_mind) {
    static const int32_t radii[][3] = {{MIND_WITHDRAWAL, 6, 4}, {MIND_WITHDRAWAL, 7, 5},
                                       {MIND_SOBER, 0, 6},      {MIND_SOBER, 20, 6},
                                       {MIND_HIGH, 39, 7},      {MIND_HIGH, 40, 8}};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        set_mind(sim, radii[i][0], radii[i][1]);
        assert_int_equal(sim_sight_radius(sim), radii[i][2]);
    }
}

TEST(cells_in_sight_become_explored_and_trees_hide_nothing) {
    put_tree(sim, AT(1, 0));
    set_mind(sim, MIND_HIGH, 60);
    stand(sim);
    for (point_t cell = {0, -10}; cell.y <= 10; cell.y++) {
        for (cell.x = -10; cell.x <= 10; cell.x++) {
            bool near = cell.x * cell.x + cell.y * cell.y < 64;
            assert_int_equal(sim_in_sight(sim, cell), near);
            assert_int_equal(bitmap_get(&world_find(&sim->world, cell)->explored, cell), near);
        }
    }
}

TEST(the_high_streak_counts_actions_that_end_high) {
    set_mind(sim, MIND_HIGH, 3);
    for (int i = 0; i < 4; i++) {
        stand(sim);
        assert_int_equal(sim->player.high_streak, i < 3 ? i + 1 : 0);
    }
    assert_int_equal(sim->player.longest_high_streak, 3);
}

// Each sets up one death for the next command.
static void run_dry(sim_t *sim) {
    set_mind(sim, MIND_WITHDRAWAL, 1);
}

static void meet_hunger(sim_t *sim) {
    set_mind(sim, MIND_WITHDRAWAL, 15);
    put_creature(sim, CREATURE_HUNGER, AT(2, 0), 1);
}

static void meet_strong_dose(sim_t *sim) {
    put_item(sim, ITEM_STRONG_DOSE, AT(1, 0), 80);
}

static void meet_anxiety(sim_t *sim) {
    sim->player.will = 1;
    put_creature(sim, CREATURE_ANXIETY, AT(2, 0), 1);
}

static void meet_depression(sim_t *sim) {
    put_creature(sim, CREATURE_DEPRESSION, AT(2, 0), 1);
}

static const struct {
    void (*set_up)(sim_t *sim);
    ending_t ending;
    creature_kind_t killer;
} deaths[] = {
    {run_dry, ENDING_EXHAUSTION, CREATURE_KIND_COUNT},
    {meet_hunger, ENDING_EXHAUSTION, CREATURE_HUNGER},
    {meet_strong_dose, ENDING_OVERDOSE, CREATURE_KIND_COUNT},
    {meet_anxiety, ENDING_BROKEN_WILL, CREATURE_ANXIETY},
    {meet_depression, ENDING_SLAIN, CREATURE_DEPRESSION},
};

TEST(each_death_is_immediate_and_final) {
    for (size_t i = 0; i < COUNT_OF(deaths); i++) {
        arena_reset(sim);
        deaths[i].set_up(sim);
        play(sim, COMMAND_EAST);
        assert_int_equal(sim->ending, deaths[i].ending);
        assert_int_equal(sim->killer, deaths[i].killer);
        assert_int_equal(sim->turn, 0);
        play(sim, COMMAND_WEST);
        assert_at(sim->player.at, 1, 0);
    }
}

TEST(nobody_acts_after_a_death) {
    meet_depression(sim);
    put_creature(sim, CREATURE_VOICES, AT(2, 1), 1);
    play(sim, COMMAND_EAST);
    assert_int_equal(sim->player.stun, 0);
}

TEST(the_invincible_suffer_everything_but_death) {
    for (size_t i = 0; i < COUNT_OF(deaths); i++) {
        arena_reset(sim);
        sim->invincible = true;
        deaths[i].set_up(sim);
        play(sim, COMMAND_EAST);
        assert_int_equal(sim->ending, ENDING_NONE);
        assert_int_equal(sim->turn, 1);
        if (deaths[i].ending == ENDING_EXHAUSTION) {
            assert_mind(sim, MIND_WITHDRAWAL, 0);
        } else if (deaths[i].ending == ENDING_OVERDOSE) {
            assert_mind(sim, MIND_HIGH, 79);
        } else {
            assert_int_equal(sim->player.will, deaths[i].ending == ENDING_BROKEN_WILL ? 0 : 2);
        }
    }
}
