// Monsters, people and the friend.
#include "../arena.h"

static point_t route_end(const creature_t *creature) {
    point_t cell = creature->at;
    for (uint32_t i = 0; i < creature->route.length; i++) {
        cell = point_step(cell, route_peek(&creature->route, i));
    }
    return cell;
}

static void wall_in(sim_t *sim, point_t centre) {
    for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        put_tree(sim, point_step(centre, direction));
    }
}

TEST(only_creatures_within_thirty_are_simulated) {
    put_creature(sim, CREATURE_ANXIETY, AT(30, -30), 1);
    put_creature(sim, CREATURE_ANXIETY, AT(31, 0), 1);
    put_creature(sim, CREATURE_ANXIETY, AT(-31, 0), 0);
    stand(sim);
    assert_int_equal(point_dist(from(sim, AT(30, -30))->at, AT(30, -30)), 1);
    assert_at(from(sim, AT(31, 0))->at, 31, 0);
    assert_int_equal(from(sim, AT(-31, 0))->ap, 0);
    play(sim, COMMAND_EAST);
    assert_int_equal(point_dist(from(sim, AT(31, 0))->at, AT(31, 0)), 1);
}

TEST(ap_refills_at_the_end_of_a_turn) {
    static const int32_t aps[] = {1, 2, 1, 1, 1, 1, 0, 0};
    for (creature_kind_t kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        put_creature(sim, kind, AT(20, kind), 0);
    }
    stand(sim);
    for (creature_kind_t kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        assert_int_equal(from(sim, AT(20, kind))->ap, aps[kind]);
        assert_at(from(sim, AT(20, kind))->at, 20, kind);
    }
}

TEST(creatures_act_by_most_ap_then_lowest_d2_x_and_y) {
    static const point_t order[] = {{1, 1}, {-1, 0}, {0, -1}, {0, 1}, {1, 0}, {-1, -1}, {1, 1}};
    sim->invincible = true;
    for (int i = 5; i >= 0; i--) {
        put_creature(sim, CREATURE_DEPRESSION, order[i], i == 0 ? 2 : 1);
    }
    stand(sim);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(sim->events[i + 1].kind, EVENT_ATTACKED);
        assert_at(sim->events[i + 1].at, order[i].x, order[i].y);
    }
}

TEST(one_bump_kills_any_monster_and_the_player_stays_put) {
    for (creature_kind_t kind = 0; kind <= CREATURE_VOICES; kind++) {
        set_mind(sim, MIND_SOBER, 10);
        put_creature(sim, kind, AT(1, 0), 1);
        play(sim, COMMAND_EAST);
        assert_int_equal(sim->awake.count, 0);
        assert_at(sim->player.at, 0, 0);
        assert_mind(sim, MIND_SOBER, kind == CREATURE_HUNGER ? 12 : 9);
    }
}

TEST(anxiety_takes_one_will_and_lives_on) {
    put_creature(sim, CREATURE_ANXIETY, AT(1, 1), 1);
    stand(sim);
    assert_int_equal(sim->player.will, 1);
    assert_non_null(from(sim, AT(1, 1)));
}

TEST(depression_steps_and_strikes_in_one_turn) {
    put_creature(sim, CREATURE_DEPRESSION, AT(2, 0), 2);
    stand(sim);
    assert_int_equal(sim->ending, ENDING_SLAIN);
}

TEST(shadows_and_voices_add_three_up_to_ten_and_die) {
    put_creature(sim, CREATURE_SHADOWS, AT(1, 0), 1);
    for (int32_t x = -1; x <= 1; x++) {
        put_creature(sim, CREATURE_VOICES, AT(x, 1), 1);
    }
    stand(sim);
    assert_int_equal(sim->player.panic, 3);
    assert_int_equal(sim->player.stun, 9);
    assert_int_equal(sim->awake.count, 0);
    sim->player.panic = 10;
    put_creature(sim, CREATURE_SHADOWS, AT(1, 0), 1);
    put_creature(sim, CREATURE_VOICES, AT(0, 1), 1);
    stand(sim);
    assert_int_equal(sim->player.panic, 10);
    assert_int_equal(sim->player.stun, 10);
}

TEST(a_monster_within_five_approaches_whatever_stands_between) {
    put_tree(sim, AT(3, 0));
    put_creature(sim, CREATURE_ANXIETY, AT(5, 0), 1);
    put_creature(sim, CREATURE_ANXIETY, AT(-6, 0), 1);
    stand(sim);
    assert_at(route_end(from(sim, AT(5, 0))), 0, 0);
    assert_int_equal(from(sim, AT(5, 0))->at.x, 4);
    assert_true(int_abs(route_end(from(sim, AT(-6, 0))).y) >= 3);
}

TEST(a_wanderer_picks_a_cell_three_to_eight_off_on_both_axes) {
    uint32_t seen = 0;
    for (int i = 0; i < 60; i++) {
        arena_reset(sim);
        put_creature(sim, CREATURE_VOICES, AT(20, 20), 1);
        stand(sim);
        point_t way = point_sub(route_end(from(sim, AT(20, 20))), AT(20, 20));
        seen |= 1U << int_abs(way.x) | 1U << int_abs(way.y);
    }
    assert_int_equal(seen & ~3U, 0x1f8); // ten draws fail once in a thousand times
}

TEST(a_wanderer_finishes_its_route) {
    put_creature(sim, CREATURE_VOICES, AT(20, 20), 1);
    stand(sim);
    point_t goal = route_end(from(sim, AT(20, 20)));
    for (uint32_t left = from(sim, AT(20, 20))->route.length; left > 0; left--) {
        stand(sim);
    }
    assert_at(from(sim, AT(20, 20))->at, goal.x, goal.y);
}

TEST(a_wanderer_with_no_cell_in_reach_takes_a_floor_neighbour) {
    for (point_t cell = {0, 12}; cell.y <= 28; cell.y++) {
        for (cell.x = 12; cell.x <= 28; cell.x++) {
            if (cell.y != 20 || (cell.x != 20 && cell.x != 21)) {
                put_tree(sim, cell);
            }
        }
    }
    put_creature(sim, CREATURE_VOICES, AT(20, 20), 1);
    stand(sim);
    assert_at(from(sim, AT(20, 20))->at, 21, 20);
}

TEST(no_route_wastes_the_ap) {
    wall_in(sim, AT(0, 0));
    put_creature(sim, CREATURE_ANXIETY, AT(4, 0), 1);
    stand(sim);
    assert_at(from(sim, AT(4, 0))->at, 4, 0);
}

TEST(an_occupied_next_cell_wastes_the_ap_and_the_next_goes_round) {
    put_creature(sim, CREATURE_SIGNPOST, AT(21, 0), 0);
    put_creature(sim, CREATURE_VOICES, AT(20, 0), 1);
    route_push(&from(sim, AT(20, 0))->route, DIRECTION_EAST);
    route_push(&from(sim, AT(20, 0))->route, DIRECTION_EAST);
    stand(sim);
    assert_at(from(sim, AT(20, 0))->at, 20, 0);
    stand(sim);
    stand(sim);
    assert_at(from(sim, AT(20, 0))->at, 22, 0);
}

TEST(a_chasing_hunger_sends_those_within_fifteen_to_the_players_cell) {
    put_creature(sim, CREATURE_HUNGER, AT(4, 0), 1);
    put_creature(sim, CREATURE_HUNGER, AT(19, 1), 1);
    put_creature(sim, CREATURE_HUNGER, AT(20, 5), 1);
    put_creature(sim, CREATURE_ANXIETY, AT(18, -5), 1);
    stand(sim);
    assert_at(route_end(from(sim, AT(19, 1))), 0, 0);
    assert_true(route_end(from(sim, AT(20, 5))).x >= 12);
    assert_true(route_end(from(sim, AT(18, -5))).x >= 10);
}

TEST(a_summoned_hunger_wanders_again_on_arrival) {
    put_creature(sim, CREATURE_HUNGER, AT(20, 0), 1);
    from(sim, AT(20, 0))->summoned = true;
    from(sim, AT(20, 0))->summons = AT(19, 0);
    stand(sim);
    assert_at(from(sim, AT(20, 0))->at, 19, 0);
    stand(sim);
    assert_true(from(sim, AT(20, 0))->route.length >= 2);
}

TEST(people_stand_still_near_a_player_who_is_not_high) {
    put_creature(sim, CREATURE_PERSON, AT(3, 0), 1);
    put_creature(sim, CREATURE_PERSON, AT(-3, 1), 1);
    stand(sim);
    assert_at(from(sim, AT(3, 0))->at, 3, 0);
    assert_int_equal(point_dist(from(sim, AT(-3, 1))->at, AT(-3, 1)), 1);
    set_mind(sim, MIND_HIGH, 50);
    stand(sim);
    assert_int_equal(point_dist(from(sim, AT(3, 0))->at, AT(3, 0)), 1);
    assert_int_equal(from(sim, AT(3, 0))->ap, 2);
}

TEST(bumping_a_person_makes_the_sole_companion_unless_high) {
    put_creature(sim, CREATURE_PERSON, AT(1, 0), 0);
    put_creature(sim, CREATURE_PERSON, AT(-1, 0), 0);
    play(sim, COMMAND_EAST);
    assert_true(sim_is_companion(sim, from(sim, AT(1, 0))));
    play(sim, COMMAND_WEST);
    assert_true(sim_is_companion(sim, from(sim, AT(-1, 0))));
    assert_false(sim_is_companion(sim, from(sim, AT(1, 0))));

    arena_reset(sim);
    set_mind(sim, MIND_HIGH, 50);
    put_creature(sim, CREATURE_PERSON, AT(1, 0), 0);
    play(sim, COMMAND_EAST);
    assert_false(sim->companion.set);
    assert_non_null(from(sim, AT(1, 0)));
}

TEST(a_companion_aims_two_or_three_from_the_player_on_both_axes) {
    put_companion(sim, BONUS_RESOLVE, AT(12, 0));
    stand(sim);
    for (int i = 0; i < 15; i++) {
        stand(sim);
        point_t goal = route_end(from(sim, AT(12, 0)));
        assert_in_range(int_abs(goal.x), 2, 3);
        assert_in_range(int_abs(goal.y), 2, 3);
    }
    assert_true(point_dist(from(sim, AT(12, 0))->at, AT(0, 0)) <= 3);
}

TEST(getting_high_dismisses_the_companion) {
    put_companion(sim, BONUS_SPEED, AT(2, 2));
    carry(sim, ITEM_DOSE, 20);
    play(sim, COMMAND_USE_DOSE);
    assert_false(sim->companion.set);
    assert_int_equal(sim->player.ap, 1);
}

TEST(a_bonus_lapses_beyond_thirty) {
    put_companion(sim, BONUS_STAMINA, AT(31, 0));
    assert_int_equal(sim_bonus(sim), BONUS_NONE);
    play(sim, COMMAND_EAST);
    assert_int_equal(sim_bonus(sim), BONUS_STAMINA);
}

TEST(resolve_counts_each_kill_twice) {
    put_companion(sim, BONUS_RESOLVE, AT(9, 9));
    for (int kills = 1; kills <= 4; kills++) {
        put_creature(sim, CREATURE_ANXIETY, AT(1, 0), 0);
        play(sim, COMMAND_EAST);
        assert_int_equal(sim->player.anxiety_counter, 2 * kills % 8);
    }
    assert_int_equal(sim->player.will, 3);
}

TEST(stamina_halves_the_drop_of_mind) {
    put_companion(sim, BONUS_STAMINA, AT(9, 9));
    stand(sim);
    assert_int_equal(sim->player.mind, 39);
}

TEST(speed_gives_the_player_and_people_two_ap_with_a_round_after_each) {
    put_companion(sim, BONUS_SPEED, AT(9, 9));
    put_creature(sim, CREATURE_ANXIETY, AT(-5, 0), 0);
    stand(sim);
    assert_int_equal(sim->player.ap, 2);
    assert_int_equal(from(sim, AT(9, 9))->ap, 2);
    stand(sim);
    assert_int_equal(sim->turn, 1);
    assert_at(from(sim, AT(-5, 0))->at, -4, 0);
    stand(sim);
    assert_int_equal(sim->turn, 2);
    assert_at(from(sim, AT(-5, 0))->at, -4, 0);
}

TEST(the_friend_appears_at_will_six_unless_high_and_80_to_120_away) {
    sim->player.will = 5;
    stand(sim);
    assert_false(sim->friend.set);
    sim->player.will = 6;
    set_mind(sim, MIND_HIGH, 2);
    stand(sim);
    assert_false(sim->friend.set);
    stand(sim);
    assert_true(happened(sim, EVENT_FRIEND_APPEARED));
    point_t place = sim->friend.home;
    assert_in_range(point_d2(place, AT(0, 0)), 78 * 78, 122 * 122);
    stand(sim);
    assert_int_equal(sim->friends_so_far, 1);
    assert_int_equal(sim_creature_at(sim, place)->kind, CREATURE_FRIEND);
}

static bool marked(const sim_t *sim, world_mark_t mark, point_t cell) {
    const chunk_t *chunk = world_find(&sim->world, cell);
    return chunk && bitmap_get(mark == MARK_LIT ? &chunk->lit : &chunk->explored, cell);
}

TEST(a_lit_trail_leads_to_the_friend) {
    sim->player.will = 6;
    stand(sim);
    point_t friend = sim->friend.home;
    bool flat = int_abs(friend.x) > int_abs(friend.y);
    for (int tenths = 2; tenths < 9; tenths++) {
        point_t on = {friend.x * tenths / 10, friend.y * tenths / 10};
        int lit = 0;
        int explored = 0;
        for (int32_t side = -12; side <= 12; side++) {
            point_t cell = point_add(on, flat ? AT(0, side) : AT(side, 0));
            lit += marked(sim, MARK_LIT, cell);
            explored += marked(sim, MARK_EXPLORED, cell);
        }
        assert_true(marked(sim, MARK_LIT, on));
        assert_in_range(lit, 3, 5);
        assert_in_range(explored, 7, 11);
    }
    point_t beyond = {friend.x < 0 ? -1 : 1, friend.y < 0 ? -1 : 1};
    assert_true(marked(sim, MARK_EXPLORED, point_add(friend, AT(3 * beyond.x, 3 * beyond.y))));
    assert_false(marked(sim, MARK_EXPLORED, point_add(friend, AT(4 * beyond.x, 3 * beyond.y))));
}

// Replaces the forest with solid trees, but for a square clearing around the player.
static void enclose(sim_t *sim, int32_t clearing) {
    world_clear(&sim->world);
    chunk_span_t span = chunk_span_around(AT(0, 0), 122);
    FOR_EACH_ORIGIN (origin, span) {
        chunk_t chunk = {.origin = origin};
        for (int n = 0; n < CHUNK_SIZE * CHUNK_SIZE; n++) {
            point_t cell = point_add(origin, AT(n % CHUNK_SIZE, n / CHUNK_SIZE));
            if (point_dist(cell, AT(0, 0)) > clearing) {
                bitmap_set(&chunk.trees, cell);
            }
        }
        world_insert(&sim->world, &chunk);
    }
    world_focus(&sim->world, AT(0, 0));
}

TEST(the_friend_comes_nearer_when_there_is_no_room_far_away) {
    enclose(sim, 40);
    sim->player.will = 6;
    stand(sim);
    assert_true(sim->friend.set);
    assert_in_range(point_d2(sim->friend.home, AT(0, 0)), 18 * 18, 2 * 40 * 40);
}

TEST(with_no_room_for_the_friend_the_player_wins_outright) {
    wall_in(sim, AT(0, 0));
    sim->player.will = 6;
    stand(sim);
    assert_int_equal(sim->ending, ENDING_VICTORY);
}

TEST(bumping_the_friend_wins_even_for_the_invincible) {
    sim->invincible = true;
    put_creature(sim, CREATURE_FRIEND, AT(1, 0), 0);
    sim->friend = (creature_ref_t){true, {1, 0}};
    play(sim, COMMAND_EAST);
    assert_int_equal(sim->ending, ENDING_VICTORY);
}

TEST(a_relapse_leaves_a_signpost_and_a_new_friend_can_come) {
    sim->player.will = 6;
    stand(sim);
    point_t first = sim->friend.home;
    carry(sim, ITEM_DOSE, 20);
    play(sim, COMMAND_USE_DOSE);
    assert_false(sim->friend.set);
    assert_int_equal(sim_creature_at(sim, first)->kind, CREATURE_SIGNPOST);
    set_mind(sim, MIND_HIGH, 1);
    stand(sim);
    assert_int_equal(sim->friends_so_far, 2);
    assert_int_equal(sim_creature_at(sim, first)->kind, CREATURE_SIGNPOST);
}

TEST(bumping_a_signpost_reads_it) {
    put_creature(sim, CREATURE_SIGNPOST, AT(1, 0), 0);
    play(sim, COMMAND_EAST);
    assert_true(happened(sim, EVENT_SIGNPOST_READ));
    assert_non_null(from(sim, AT(1, 0)));
    assert_int_equal(sim->ending, ENDING_NONE);
}
