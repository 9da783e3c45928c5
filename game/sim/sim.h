// The rules of comedown: integers only, with no clock, I/O or globals.
//
//     sim_t sim = {0};
//     sim_start(&sim, seed, false);
//     sim_step(&sim, COMMAND_NORTH);
//     checkpoint_t checkpoint = sim_checkpoint(&sim, 1);
//     sim_free(&sim);
//
// Outside game/sim, read the structs through const and change them by commands alone.
#ifndef COMEDOWN_SIM_SIM_H
#define COMEDOWN_SIM_SIM_H

#include "sim/world.h"

typedef struct {
    int32_t strength;
    uint8_t kind; // item_kind_t
} dose_t;

typedef struct {
    point_t at;
    int32_t ap;
    int32_t will;
    int32_t anxiety_counter;
    bool has_killed_anxiety; // the sidebar shows the counter from then on
    int32_t tolerance;
    int32_t stun, panic;
    uint8_t mind_state; // mind_state_t
    int32_t mind;       // in half points: see MIND_POINT
    uint8_t reveal;     // reveal_t
    int32_t high_streak, longest_high_streak;
    int32_t food;
    dose_t *doses; // oldest first
    int32_t dose_count, dose_capacity;
} player_t;

typedef enum {
    EVENT_MOVED,            // at: the new cell
    EVENT_BLOCKED,          // at: the tree; free
    EVENT_ITEM_MISSING,     // item; free
    EVENT_COMPELLED,        // item: a carried dose replaced the command
    EVENT_STUNNED,          // standing still replaced the command
    EVENT_PANICKED,         // a random step replaced the command
    EVENT_PULLED,           // item, at: a step towards this dose replaced the command
    EVENT_PICKED_UP,        // item
    EVENT_USED,             // item, at: its blast is centred there; at most one in a step
    EVENT_KILLED,           // creature, at: by a bump
    EVENT_BLASTED,          // creature, at: killed by the blast
    EVENT_ATTACKED,         // creature, at: it hit the player
    EVENT_WILL_GAINED,      // the anxiety counter filled
    EVENT_MIND_CHANGED,     // to another state
    EVENT_REVEALED,         // player.reveal rose
    EVENT_PERSON_BUMPED,    // at: to no effect
    EVENT_COMPANION_JOINED, // at
    EVENT_COMPANION_LEFT,   // dismissed by getting High
    EVENT_FRIEND_APPEARED,  // at
    EVENT_FRIEND_LEFT,      // at: a signpost stands there now
    EVENT_SIGNPOST_READ,    // at
    EVENT_ENDED,            // see `ending`
    EVENT_STARTED,          // a new game
} event_kind_t;

typedef struct {
    event_kind_t kind;
    point_t at;
    creature_kind_t creature;
    item_kind_t item;
} event_t;

enum {
    EVENTS_MAX = 64, // beyond half of this, further EVENT_BLASTED are left out
};

typedef struct {
    bool invincible;
    int32_t turn;
    uint8_t ending; // ending_t
    uint8_t killer; // creature_kind_t, or CREATURE_KIND_COUNT for nobody
    rng_t rng;
    player_t player;
    creature_ref_t companion;
    creature_ref_t friend; // never moves, so its home is where it stands
    int32_t friends_so_far;
    creature_list_t awake; // all within SIMULATED_RADIUS, and some that have just left it
    world_t world;         // holds the seed

    // What the last step did, in order. It is for showing, and no part of the state.
    int32_t event_count;
    event_t events[EVENTS_MAX];
} sim_t;

// Starts a game in place of whatever `sim` held, which may be all zero. The tracer stays.
void sim_start(sim_t *sim, uint64_t seed, bool invincible);

// Plays one command. After an ending, all but COMMAND_NEW_GAME do nothing.
void sim_step(sim_t *sim, command_t command);

// Frees the memory and leaves `sim` all zero.
void sim_free(sim_t *sim);

// Replaces `to`, which may be all zero, with a deep copy of `from`. It keeps its own tracer.
void sim_copy(sim_t *to, const sim_t *from);

// Replaces `to` with `from`, and leaves that all zero. `to` keeps its own tracer.
void sim_move(sim_t *to, sim_t *from);

// Reports every later random draw. An all-zero tracer ends that.
void sim_trace(sim_t *sim, rng_tracer_t tracer);

// Cells with d2 below the square of this are in sight.
int32_t sim_sight_radius(const sim_t *sim);
bool sim_in_sight(const sim_t *sim, point_t cell);

// How many items of a kind the player carries.
int32_t sim_carried(const sim_t *sim, item_kind_t item);

// The creature on a cell, or NULL; always NULL in a chunk that the rules have not made.
const creature_t *sim_creature_at(const sim_t *sim, point_t cell);

bool sim_is_companion(const sim_t *sim, const creature_t *creature);

// The companion's bonus, while it is near enough to give it.
bonus_t sim_bonus(const sim_t *sim);

typedef enum {
    SECTION_RNG,
    SECTION_PLAYER,
    SECTION_CREATURES,
    SECTION_WORLD,
    SECTION_COUNT
} section_t;

extern const char *const section_names[];

typedef struct {
    uint32_t step; // commands and loads so far, counted by whoever records or replays them
    int32_t turn;
    point_t player;
    int32_t chunks;
    uint32_t digest[SECTION_COUNT];
} checkpoint_t;

// Computed afresh, in a time that does not grow with the world.
checkpoint_t sim_checkpoint(const sim_t *sim, uint32_t step);

#endif
