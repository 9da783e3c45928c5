// Digests, dumps, copies and invariants.
#include "../arena.h"

#include <stdlib.h>

#include "sim/invariants.h"
#include "sim/visit.h"
#include "store/json.h"
#include "store/parse.h"

// A small world with one of everything, all of it awake or in focus.
static void furnish(sim_t *sim) {
    world_clear(&sim->world);
    chunk_span_t span = chunk_span_around(AT(0, 0), SIMULATED_RADIUS);
    FOR_EACH_ORIGIN (origin, span) {
        world_insert(&sim->world, &(chunk_t){.origin = origin});
    }
    world_focus(&sim->world, AT(0, 0));
    put_companion(sim, BONUS_SPEED, AT(3, 3));
    put_creature(sim, CREATURE_FRIEND, AT(-9, 3), 0);
    sim->friend = (creature_ref_t){true, {-9, 3}};
    put_item(sim, ITEM_FOOD, AT(5, 5), 20);
    carry(sim, ITEM_DOSE, 70);
}

typedef struct {
    visitor_t visitor;
    sim_t *sim;
    point_t *place;
    int fields;
} tamperer_t;

static bool same_digests(const sim_t *sim, const checkpoint_t *before) {
    checkpoint_t now = sim_checkpoint(sim, 0);
    return memcmp(now.digest, before->digest, sizeof now.digest) == 0;
}

static void flip_and_restore(visitor_t *visitor, const field_t *field) {
    tamperer_t *tamperer = (tamperer_t *)visitor;
    if (field->type == FIELD_PLACE) {
        tamperer->place = field->value;
    }
    if (tamperer->place &&
        (field->value == &tamperer->place->x || field->value == &tamperer->place->y)) {
        return; // a chunk is filed under its place, and would be lost
    }
    if (field->type == FIELD_PLACE || field->type == FIELD_CREATURE ||
        field->type >= FIELD_OBJECT) {
        return;
    }
    checkpoint_t before = sim_checkpoint(tamperer->sim, 0);
    uint8_t *bytes = field->value;
    bytes[0] ^= 1;
    if (same_digests(tamperer->sim, &before)) {
        fail_msg("%s is not in the digest", field->name);
    }
    bytes[0] ^= 1;
    tamperer->fields++;
}

TEST(every_field_of_a_save_is_in_the_digest) {
    furnish(sim);
    tamperer_t tamperer = {.visitor.field = flip_and_restore, .sim = sim};
    sim_visit(sim, &tamperer.visitor);
    assert_true(tamperer.fields > 50);
}

TEST(each_section_answers_for_its_own_fields) {
    furnish(sim);
    int32_t *fields[SECTION_COUNT] = {
        [SECTION_PLAYER] = &sim->player.tolerance,
        [SECTION_CREATURES] = &sim->awake.all[0].at.x,
        [SECTION_WORLD] = &world_chunk(&sim->world, AT(5, 5))->items[0].strength,
    };
    for (section_t changed = 0; changed < SECTION_COUNT; changed++) {
        checkpoint_t before = sim_checkpoint(sim, 0);
        if (changed == SECTION_RNG) {
            rng_next(&sim->rng);
        } else {
            ++*fields[changed];
        }
        for (section_t section = 0; section < SECTION_COUNT; section++) {
            assert_int_equal(sim_checkpoint(sim, 0).digest[section] != before.digest[section],
                             section == changed);
        }
    }
}

TEST(a_dump_names_each_piece_by_a_stable_id) {
    furnish(sim);
    put_tree(sim, AT(2, 1));
    population_move(sim, from(sim, AT(3, 3)), AT(4, 4));
    char *dump = dump_json(sim);
    assert_contains(dump, "{\"seed\":\"0\",\"cheats\":{\"invincible\":false},\"turn\":0,");
    assert_contains(dump, "{\"id\":\"3,3\",\"kind\":\"person\",\"x\":4,\"y\":4,");
    assert_contains(dump, "\"companion\":\"3,3\",\"friend\":\"friend -9,3\"");
    assert_contains(dump, "\"..#.............................\"");
    assert_null(strchr(dump, '@'));
    size_t fault = 0;
    cJSON *json = parse_object(dump, strlen(dump), &fault);
    assert_int_equal(cJSON_GetArraySize(parse_member(json, "chunks")), 4);
    cJSON_Delete(json);
    free(dump);
}

TEST(a_copy_plays_on_alike_whatever_the_order_of_storage) {
    sim_start(sim, 2, true);
    sim_t copy = {0};
    rng_t rng = {0};
    for (int i = 0; i < 1500; i++) {
        if (i % 50 == 0) {
            sim_copy(&copy, sim);
        }
        if (copy.awake.count > 0) {
            int32_t index = RNG_RANGE(&rng, 0, copy.awake.count - 1);
            creature_t creature = copy.awake.all[index];
            creature_list_remove(&copy.awake, index);
            creature_list_add(&copy.awake, &creature);
        }
        command_t command = random_command(sim, &rng);
        play(sim, command);
        play(&copy, command);
        assert_same_game(sim, &copy);
    }
    sim_free(&copy);
}

static void assert_breaks(sim_t *sim, const char *rule, const char *details) {
    violation_t violation;
    assert_false(sim_check_whole(sim, &violation));
    assert_string_equal(violation.rule, rule);
    assert_contains(violation.details, details);
    arena_reset(sim);
    assert_true(sim_check_whole(sim, &violation));
}

TEST(a_leap_breaks_an_invariant) {
    violation_t violation;
    assert_true(sim_check_step(sim, AT(1, -1), &violation));
    assert_false(sim_check_step(sim, AT(2, 0), &violation));
    assert_string_equal(violation.rule, "a step moves one cell at most");
}

TEST(a_shared_cell_breaks_an_invariant) {
    const char *rule = "a cell holds one creature at most";
    put_creature(sim, CREATURE_VOICES, AT(0, 0), 0);
    assert_breaks(sim, rule, "player.x");
    for (int32_t x = 5; x <= 50; x += 45) { // awake, then asleep
        put_creature(sim, CREATURE_VOICES, AT(x, 0), 0);
        put_creature(sim, CREATURE_VOICES, AT(x, 0), 0);
        assert_breaks(sim, rule, "shares its cell");
    }
}

TEST(standing_in_a_tree_breaks_an_invariant) {
    const char *rule = "everything stands on the floor of a known chunk";
    put_tree(sim, AT(0, 0));
    assert_breaks(sim, rule, "player.x and player.y (0, 0) are inside a tree");
    put_creature(sim, CREATURE_VOICES, AT(5, 0), 0);
    put_tree(sim, AT(5, 0));
    assert_breaks(sim, rule, "the voices at x 5, y 0 is inside a tree");
}

TEST(a_value_out_of_range_breaks_an_invariant) {
    const char *rule = "values stay in range";
    sim->player.will = 7;
    assert_breaks(sim, rule, "player.will is 7");
    set_mind(sim, MIND_WITHDRAWAL, 16);
    assert_breaks(sim, rule, "player.mind_half_points is 32");
    sim->player.ap = 0;
    assert_breaks(sim, rule, "player.ap is 0");
    put_creature(sim, CREATURE_VOICES, AT(5, 0), 3);
    assert_breaks(sim, rule, "has an ap");
    put_companion(sim, BONUS_NONE, AT(5, 0));
    assert_breaks(sim, rule, "bonus");
}

TEST(a_dangling_reference_breaks_an_invariant) {
    sim->friend = (creature_ref_t){true, {5, 5}};
    assert_breaks(sim, "references are alive", "friend");
    sim->companion = (creature_ref_t){true, {5, 5}};
    assert_breaks(sim, "references are alive", "companion");
}

TEST(a_story_gone_wrong_breaks_an_invariant) {
    put_companion(sim, BONUS_SPEED, AT(5, 0));
    set_mind(sim, MIND_HIGH, 9);
    assert_breaks(sim, "nobody stays with a High player", "companion");
    put_creature(sim, CREATURE_SIGNPOST, AT(5, 0), 0);
    population_move(sim, from(sim, AT(5, 0)), AT(6, 0));
    assert_breaks(sim, "the friend never moves", "signpost");
}

TEST(careless_bookkeeping_breaks_an_invariant) {
    put_creature(sim, CREATURE_VOICES, AT(5, 0), 0);
    from(sim, AT(5, 0))->at.x++;
    assert_breaks(sim, "the map knows who stands where", "voices");
    bitmap_set(&world_chunk(&sim->world, AT(50, 0))->occupied, AT(50, 0));
    assert_breaks(sim, "the map knows who stands where", "row 0");
    population_add(sim, &(creature_t){.at = {32, 0}});
    assert_breaks(sim, "only creatures nearby are awake", "x 32");
}

TEST(a_misplaced_item_breaks_an_invariant) {
    const char *rule = "an item lies alone on the floor";
    put_item(sim, ITEM_FOOD, AT(2, 0), 20);
    put_item(sim, ITEM_FOOD, AT(2, 0), 20);
    assert_breaks(sim, rule, "on another item");
    put_item(sim, ITEM_FOOD, AT(2, 0), 20);
    put_tree(sim, AT(2, 0));
    assert_breaks(sim, rule, "inside a tree");
    put_item(sim, ITEM_FOOD, AT(0, 0), 20);
    assert_breaks(sim, rule, "under the player");
}

TEST(a_stray_write_far_away_breaks_an_invariant) {
    world_chunk(&sim->world, AT(50, 0))->explored.rows[0] = 1;
    assert_breaks(sim, "what is dormant does not change", "a chunk");
    put_creature(sim, CREATURE_VOICES, AT(50, 0), 0);
    from(sim, AT(50, 0))->ap = 1;
    assert_breaks(sim, "what is dormant does not change", "a creature");
}
