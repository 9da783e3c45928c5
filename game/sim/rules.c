#include "sim/rules.h"

// clang-format off
const item_rule_t item_rules[ITEM_KIND_COUNT] = {
    [ITEM_FOOD] = {
        .glyph = '%', .min_strength = 20, .max_strength = 20,
        .blast = BLAST_SQUARE, .first_reach = 1, .last_reach = 2, .spawn_weight = 5},
    [ITEM_DOSE] = {
        .glyph = 'i', .min_strength = 65, .max_strength = 75, .tolerance = 4, .lure = 2,
        .blast = BLAST_SQUARE, .first_reach = 2, .last_reach = 4, .spawn_weight = 8},
    [ITEM_CARDINAL_DOSE] = {
        .glyph = '+', .min_strength = 120, .max_strength = 140, .tolerance = 6, .lure = 3,
        .blast = BLAST_STRAIGHT_ARMS, .first_reach = 2, .last_reach = 6, .spawn_weight = 2},
    [ITEM_DIAGONAL_DOSE] = {
        .glyph = 'x', .min_strength = 120, .max_strength = 140, .tolerance = 6, .lure = 3,
        .blast = BLAST_DIAGONAL_ARMS, .first_reach = 2, .last_reach = 6, .spawn_weight = 2},
    [ITEM_STRONG_DOSE] = {
        .glyph = 'I', .min_strength = 205, .max_strength = 235, .tolerance = 7, .lure = 4,
        .blast = BLAST_SQUARE, .first_reach = 2, .last_reach = 6, .spawn_weight = 3},
};

const creature_rule_t creature_rules[CREATURE_KIND_COUNT] = {
    [CREATURE_ANXIETY]    = {.glyph = 'a', .ap = 1, .spawn_weight = 6, .monster = true},
    [CREATURE_DEPRESSION] = {.glyph = 'D', .ap = 2, .spawn_weight = 6, .monster = true},
    [CREATURE_HUNGER]     = {.glyph = 'h', .ap = 1, .spawn_weight = 6, .monster = true},
    [CREATURE_SHADOWS]    = {.glyph = 'S', .ap = 1, .spawn_weight = 6, .monster = true,
                             .dies_attacking = true},
    [CREATURE_VOICES]     = {.glyph = 'v', .ap = 1, .spawn_weight = 6, .monster = true,
                             .dies_attacking = true},
    [CREATURE_PERSON]     = {.glyph = 'p', .spawn_weight = 2},
    [CREATURE_FRIEND]     = {.glyph = '&'},
    [CREATURE_SIGNPOST]   = {.glyph = '!'},
};

const mind_rule_t mind_rules[MIND_STATE_COUNT] = {
    [MIND_WITHDRAWAL] = {.max = 15, .sight = 5, .dim_sight = 4, .dims_below = 7},
    [MIND_SOBER]      = {.max = 20, .sight = 6},
    [MIND_HIGH]       = {.max = 80, .sight = 8, .dim_sight = 7, .dims_below = 40},
};

const char *const item_names[] = {
    "food", "dose", "cardinal-dose", "diagonal-dose", "strong-dose", NULL};
const char *const creature_names[] = {
    "anxiety", "depression", "hunger", "shadows", "voices", "person", "friend", "signpost",
    [CREATURE_KIND_COUNT] = "nobody", NULL};
const char *const bonus_names[] = {"none", "resolve", "stamina", "speed", NULL};
const char *const mind_names[] = {"withdrawal", "sober", "high", NULL};
const char *const reveal_names[] = {"none", "things", "all", NULL};
const char *const ending_names[] = {
    "none", "victory", "exhaustion", "overdose", "broken-will", "slain", NULL};
const char *const command_names[] = {
    "northwest", "north", "northeast", "west", "east", "southwest", "south", "southeast",
    "eat", "use-dose", "use-cardinal-dose", "use-diagonal-dose", "use-strong-dose",
    "new-game", NULL};
// clang-format on

_Static_assert(COUNT_OF(item_names) == ITEM_KIND_COUNT + 1, "name the new item");
_Static_assert(COUNT_OF(bonus_names) == BONUS_COUNT + 1, "name the new bonus");
_Static_assert(COUNT_OF(ending_names) == ENDING_COUNT + 1, "name the new ending");
_Static_assert(COUNT_OF(command_names) == COMMAND_COUNT + 1, "name the new command");

int32_t lure_radius(item_kind_t item, int32_t will) {
    return item == ITEM_FOOD ? 0 : int_max(0, item_rules[item].lure + 2 - will);
}

blast_effect_t blast_effect(item_kind_t item, point_t offset, int32_t reach) {
    int32_t dist = point_dist(offset, (point_t){0, 0});
    blast_shape_t shape = item_rules[item].blast;
    if (shape == BLAST_SQUARE) {
        return dist <= reach ? BLAST_KILLS : BLAST_MISSES;
    }
    bool on_arm = shape == BLAST_STRAIGHT_ARMS ? offset.x == 0 || offset.y == 0
                                               : int_abs(offset.x) == int_abs(offset.y);
    if (on_arm && dist <= reach) {
        return BLAST_DESTROYS;
    }
    return dist <= BLAST_CORE_RADIUS ? BLAST_KILLS : BLAST_MISSES;
}
