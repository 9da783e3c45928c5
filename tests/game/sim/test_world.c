// Chunks, the start, chance and routes.
#include "../arena.h"

#include "sim/search.h"
#include "sim/visit.h"

static void assert_share(int64_t count, int64_t total, int64_t weight, int64_t weights) {
    assert_in_range(count * weights * 100, total * weight * 90, total * weight * 110);
}

TEST(chunks_are_drawn_by_their_weights) {
    static const int32_t strengths[][2] = {{20, 20}, {65, 75}, {120, 140}, {120, 140}, {205, 235}};
    static const int32_t item_weights[] = {5, 8, 2, 2, 3};
    enum {
        CHUNKS = 1500
    };
    int64_t floor = 0;
    int64_t creatures[CREATURE_KIND_COUNT] = {0};
    int64_t bonuses[BONUS_COUNT] = {0};
    int64_t items[ITEM_KIND_COUNT] = {0};
    int32_t fewest_trees = INT32_MAX;
    int32_t most_trees = 0;
    for (int n = 0; n < CHUNKS; n++) {
        chunk_draft_t draft;
        chunk_generate(&draft, 7, AT(32 * n, -64), (rng_tracer_t){0});
        const chunk_t *chunk = &draft.chunk;
        int32_t trees = 0;
        for (int y = 0; y < CHUNK_SIZE; y++) {
            trees += __builtin_popcount(chunk->trees.rows[y]);
        }
        floor += 1024 - trees;
        fewest_trees = int_min(fewest_trees, trees);
        most_trees = int_max(most_trees, trees);
        for (int32_t i = 0; i < chunk->sleepers.count; i++) {
            const creature_t *creature = &chunk->sleepers.all[i];
            creatures[creature->kind]++;
            bonuses[creature->bonus]++;
            assert_int_equal(creature->ap, 0);
            assert_false(bitmap_get(&chunk->trees, creature->at));
        }
        assert_int_equal(chunk->item_count, 12);
        for (const item_t *item = chunk->items; item < chunk->items + 12; item++) {
            items[item->kind]++;
            assert_in_range(item->strength, strengths[item->kind][0], strengths[item->kind][1]);
            assert_false(bitmap_get(&chunk->trees, item->at));
            assert_ptr_equal(chunk_item_at(chunk, item->at), item);
        }
    }
    assert_in_range(floor * 100 / CHUNKS / 1024, 68, 69);
    assert_in_range(fewest_trees * 100 / 1024, 5, 9);
    assert_in_range(most_trees * 100 / 1024, 53, 59);
    for (creature_kind_t kind = 0; kind <= CREATURE_PERSON; kind++) {
        assert_share(creatures[kind], floor, kind == CREATURE_PERSON ? 2 : 6, 1002);
    }
    for (bonus_t bonus = BONUS_RESOLVE; bonus < BONUS_COUNT; bonus++) {
        assert_share(bonuses[bonus], creatures[CREATURE_PERSON], 1, 3);
    }
    for (item_kind_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        assert_share(items[kind], (int64_t)12 * CHUNKS, item_weights[kind], 20);
    }
}

static uint64_t whole_hash(const chunk_t *chunk) {
    return chunk_hash(chunk) + creature_list_hash(&chunk->sleepers);
}

TEST(a_chunk_depends_on_the_seed_and_its_place_alone) {
    sim_start(sim, 5, true);
    chunk_draft_t draft;
    uint64_t peeked = whole_hash(world_peek(&sim->world, AT(-900, 700), &draft));
    assert_int_equal(sim->world.chunk_count, 4);
    rng_t rng = {0};
    for (int i = 0; i < 200; i++) {
        play(sim, random_command(sim, &rng));
    }
    assert_int_equal(whole_hash(world_chunk(&sim->world, AT(-900, 700))), peeked);
    sim_start(sim, 6, true);
    assert_int_not_equal(whole_hash(world_chunk(&sim->world, AT(-900, 700))), peeked);
}

TEST(nothing_respawns_or_regrows_when_the_player_comes_back) {
    put_creature(sim, CREATURE_VOICES, AT(1, 0), 0);
    put_tree(sim, AT(0, 3));
    carry(sim, ITEM_CARDINAL_DOSE, 20);
    play(sim, COMMAND_USE_CARDINAL_DOSE);
    teleport(sim, AT(5000, 0));
    teleport(sim, AT(0, 0));
    assert_null(from(sim, AT(1, 0)));
    assert_false(world_has_tree(&sim->world, AT(0, 3)));
}

TEST(the_player_starts_at_withdrawal_fifteen_with_will_two) {
    sim_start(sim, 0, false);
    assert_at(sim->player.at, 0, 0);
    assert_mind(sim, MIND_WITHDRAWAL, 15);
    assert_int_equal(sim->player.will, 2);
    assert_int_equal(sim->player.ap, 1);
    assert_int_equal(sim->player.anxiety_counter + sim->player.tolerance + sim->player.stun +
                         sim->player.panic,
                     0);
}

TEST(the_start_is_cleared_of_creatures) {
    int32_t nearest[2] = {INT32_MAX, INT32_MAX};
    for (uint64_t seed = 0; seed < 50; seed++) {
        sim_start(sim, seed, false);
        assert_false(world_has_tree(&sim->world, AT(0, 0)));
        assert_null(item_at(sim, AT(0, 0)));
        for (int32_t i = 0; i < sim->awake.count; i++) {
            const creature_t *creature = &sim->awake.all[i];
            bool mild = creature->kind == CREATURE_SHADOWS || creature->kind == CREATURE_VOICES;
            nearest[mild] = int_min(nearest[mild], point_dist(creature->at, AT(0, 0)));
        }
    }
    assert_int_equal(nearest[false], 26);
    assert_int_equal(nearest[true], 16);
}

TEST(the_start_has_one_mild_dose_and_some_food) {
    uint32_t food_counts = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        sim_start(sim, seed, false);
        int added_doses = 0;
        int added_food = 0;
        for (int n = 0; n < 13 * 13; n++) {
            point_t cell = {n % 13 - 6, n / 13 - 6};
            const item_t *item = item_at(sim, cell);
            if (!item) {
                continue;
            }
            int32_t dist = point_dist(cell, AT(0, 0));
            assert_true(item->kind == ITEM_FOOD || (item->kind == ITEM_DOSE && dist > 2));
            chunk_draft_t draft;
            chunk_generate(&draft, seed, chunk_origin(cell), (rng_tracer_t){0});
            const item_t *wild = chunk_item_at(&draft.chunk, cell);
            if (!wild || wild->kind != item->kind) {
                added_doses += item->kind == ITEM_DOSE;
                added_food += item->kind == ITEM_FOOD;
                assert_true(item->kind == ITEM_FOOD ? dist <= 5
                                                    : dist == 3 && item->strength == 70);
            }
        }
        assert_int_equal(added_doses, 1);
        food_counts |= 1U << added_food;
    }
    assert_int_equal(food_counts, 0xe);
}

TEST(a_new_game_leaves_nothing_of_the_last_and_derives_its_seed) {
    sim_start(sim, 3, true);
    rng_t rng = {0};
    for (int i = 0; i < 300; i++) {
        play(sim, random_command(sim, &rng));
    }
    play(sim, COMMAND_NEW_GAME);
    sim_t fresh = {0};
    sim_start(&fresh, 3, true);
    play(&fresh, COMMAND_NEW_GAME);
    assert_same_game(sim, &fresh);
    assert_int_not_equal(sim->world.seed, 3);
    sim_start(&fresh, sim->world.seed, true);
    assert_same_game(sim, &fresh);
    sim_free(&fresh);
}

TEST(the_generator_is_splitmix64) {
    rng_t rng = {0};
    assert_int_equal(rng_next(&rng), UINT64_C(0xe220a8397b1dcdaf));
    assert_int_equal(rng_next(&rng), UINT64_C(0x6e789e6aa1b965f4));
}

static void count_chunk_draws(void *user, const rng_site_t *site, int64_t value) {
    (void)value;
    *(int *)user += strcmp(site->function, "chunk_generate") == 0 && site->line > 0 &&
                    strcmp(site->file, "game/sim/chunk.c") == 0;
}

TEST(the_trace_hears_of_chunks_that_are_made_but_not_of_peeks) {
    int draws = 0;
    sim_trace(sim, (rng_tracer_t){count_chunk_draws, &draws});
    sim_start(sim, 1, false);
    chunk_draft_t draft;
    world_peek(&sim->world, AT(500, 500), &draft);
    assert_int_equal(draws, 4);
}

// A* as the textbook has it, with the game's order among equals.
typedef struct {
    point_t at;
    int32_t cost, estimate, parent_number;
    route_t steps; // the last on top
} plain_node_t;

static bool was_expanded(const plain_node_t *closed, int count, const plain_node_t *node) {
    while (count-- > 0) {
        if (point_equal(closed[count].at, node->at) && closed[count].cost <= node->cost) {
            return true;
        }
    }
    return false;
}

static plain_node_t take_best(plain_node_t *open, int *count) {
    int best = 0;
    for (int i = 1; i < *count; i++) {
        if (open[i].estimate < open[best].estimate ||
            (open[i].estimate == open[best].estimate &&
             open[i].parent_number > open[best].parent_number)) {
            best = i;
        }
    }
    plain_node_t node = open[best];
    memmove(&open[best], &open[best + 1], (size_t)(--*count - best) * sizeof *open);
    return node;
}

static bool plain_search(world_t *world, const search_t *search, plain_node_t *goal) {
    plain_node_t open[51 * 8] = {{.at = search->from}};
    plain_node_t closed[50];
    for (int open_count = 1, expanded = 0; open_count > 0;) {
        plain_node_t node = take_best(open, &open_count);
        if (point_equal(node.at, search->to)) {
            *goal = node;
            return true;
        }
        if (was_expanded(closed, expanded, &node)) {
            continue;
        }
        if (expanded == 50) {
            break;
        }
        closed[expanded++] = node;
        for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
            plain_node_t next = node;
            next.at = point_step(node.at, direction);
            bool crowded = world_has_creature(world, next.at);
            if (!world_has_tree(world, next.at) &&
                !(search->around_creatures && (crowded || point_equal(next.at, search->player)))) {
                point_t way = point_sub(search->to, next.at);
                next.cost += crowded ? 21 : 10;
                next.estimate = next.cost + 10 * (int_abs(way.x) + int_abs(way.y));
                next.parent_number = expanded;
                route_push(&next.steps, direction);
                open[open_count++] = next;
            }
        }
    }
    return false;
}

TEST(routes_are_those_of_a_plain_a_star_with_fifty_expansions) {
    sim_start(sim, 11, false);
    rng_t rng = {0};
    int found = 0;
    for (int i = 0; i < 1500; i++) {
        search_t search = {.max_expansions = ROUTE_EXPANSIONS, .around_creatures = i % 2};
        search.from = RANDOM_OFFSET(&rng, 150);
        search.to = point_add(search.from, RANDOM_OFFSET(&rng, 15));
        search.player = point_add(search.from, RANDOM_OFFSET(&rng, 3));
        route_t route;
        plain_node_t goal = {0};
        bool reached = plain_search(&sim->world, &search, &goal);
        assert_int_equal(search_route(&sim->world, &search, &route), reached);
        assert_int_equal(route.length, goal.steps.length);
        for (uint32_t step = 0; step < route.length; step++) {
            assert_int_equal(route_peek(&route, step),
                             route_peek(&goal.steps, route.length - 1 - step));
        }
        found += reached;
    }
    assert_in_range(found, 500, 1400);
}
