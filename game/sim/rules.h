// The kinds of things in the game, and the tables of their numbers.
#ifndef COMEDOWN_SIM_RULES_H
#define COMEDOWN_SIM_RULES_H

#include "sim/point.h"

enum {
    // Raise this with any change that makes the same commands give other checkpoints.
    RULES_VERSION = 1,

    SIMULATED_RADIUS = 30,
    SIGHT_MAX = 8,
    WILL_MAX = 6,
    ANXIETY_COUNTER_MAX = 7,
    STUN_MAX = 10,
    PANIC_MAX = 10,
    AP_MAX = 2,
    MIND_POINT = 2, // Mind is counted in half points
    BLAST_CORE_RADIUS = 2,
};

typedef enum {
    ITEM_FOOD,
    ITEM_DOSE,
    ITEM_CARDINAL_DOSE,
    ITEM_DIAGONAL_DOSE,
    ITEM_STRONG_DOSE,
    ITEM_KIND_COUNT
} item_kind_t;

typedef enum {
    BLAST_SQUARE,
    BLAST_STRAIGHT_ARMS,
    BLAST_DIAGONAL_ARMS,
} blast_shape_t;

typedef struct {
    char glyph;
    int32_t min_strength, max_strength; // of food, its nourishment
    int32_t tolerance;
    int32_t lure;
    blast_shape_t blast;
    int32_t first_reach, last_reach;
    int32_t spawn_weight;
} item_rule_t;

typedef enum {
    CREATURE_ANXIETY,
    CREATURE_DEPRESSION,
    CREATURE_HUNGER,
    CREATURE_SHADOWS,
    CREATURE_VOICES,
    CREATURE_PERSON,
    CREATURE_FRIEND,
    CREATURE_SIGNPOST,
    CREATURE_KIND_COUNT
} creature_kind_t;

typedef struct {
    char glyph;
    bool monster; // attacks, and can be killed
    bool dies_attacking;
    int32_t ap; // a person's follows the player instead
    int32_t spawn_weight;
} creature_rule_t;

typedef enum {
    BONUS_NONE,
    BONUS_RESOLVE,
    BONUS_STAMINA,
    BONUS_SPEED,
    BONUS_COUNT
} bonus_t;

typedef enum {
    MIND_WITHDRAWAL,
    MIND_SOBER,
    MIND_HIGH,
    MIND_STATE_COUNT
} mind_state_t;

typedef struct {
    int32_t max;                          // in whole points
    int32_t sight, dim_sight, dims_below; // sight shrinks below so many whole points
} mind_rule_t;

typedef enum {
    REVEAL_NONE,
    REVEAL_THINGS, // all creatures and items
    REVEAL_ALL,    // terrain too
    REVEAL_COUNT
} reveal_t;

typedef enum {
    ENDING_NONE,
    ENDING_VICTORY,
    ENDING_EXHAUSTION,
    ENDING_OVERDOSE,
    ENDING_BROKEN_WILL,
    ENDING_SLAIN,
    ENDING_COUNT
} ending_t;

// All that a player can ask of the rules.
typedef enum {
    COMMAND_NORTHWEST, // the moves are in the order of direction_t
    COMMAND_NORTH,
    COMMAND_NORTHEAST,
    COMMAND_WEST,
    COMMAND_EAST,
    COMMAND_SOUTHWEST,
    COMMAND_SOUTH,
    COMMAND_SOUTHEAST,
    COMMAND_EAT, // the uses are in the order of item_kind_t
    COMMAND_USE_DOSE,
    COMMAND_USE_CARDINAL_DOSE,
    COMMAND_USE_DIAGONAL_DOSE,
    COMMAND_USE_STRONG_DOSE,
    COMMAND_NEW_GAME,
    COMMAND_COUNT
} command_t;

extern const item_rule_t item_rules[ITEM_KIND_COUNT];
extern const creature_rule_t creature_rules[CREATURE_KIND_COUNT];
extern const mind_rule_t mind_rules[MIND_STATE_COUNT];

// The names that files use, such as "strong-dose". Each list ends with NULL.
extern const char *const item_names[];
extern const char *const creature_names[];
extern const char *const bonus_names[];
extern const char *const mind_names[];
extern const char *const reveal_names[];
extern const char *const ending_names[];
extern const char *const command_names[];

static inline command_t command_move(direction_t direction) {
    return (command_t)(COMMAND_NORTHWEST + (int)direction);
}

static inline command_t command_use(item_kind_t item) {
    return (command_t)(COMMAND_EAT + (int)item);
}

// The irresistible radius of an item for a player of this Will; 0 for food.
int32_t lure_radius(item_kind_t item, int32_t will);

typedef enum {
    BLAST_MISSES,
    BLAST_KILLS,    // monsters
    BLAST_DESTROYS, // an arm: monsters, trees and items
} blast_effect_t;

// What an item's blast has done to the cell at `offset` from its centre, once it has grown to
// `reach`.
blast_effect_t blast_effect(item_kind_t item, point_t offset, int32_t reach);

#endif
