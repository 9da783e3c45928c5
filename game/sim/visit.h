// The one list of the state's fields. Digest, dump, save and load are all walks over it.
#ifndef COMEDOWN_SIM_VISIT_H
#define COMEDOWN_SIM_VISIT_H

#include "sim/sim.h"

enum {
    COORDINATE_MAX = 1000000000,
};

typedef enum {
    FIELD_NUMBER,    // int32_t, from `low` to `high`
    FIELD_FLAG,      // bool
    FIELD_CHOICE,    // uint8_t, from `low` to `high`, that picks one of `names`
    FIELD_BITS,      // uint64_t
    FIELD_BITMAP,    // bitmap_t
    FIELD_ROUTE,     // route_t
    FIELD_PLACE,     // point_t: identifies the piece around it, and adds nothing to the state
    FIELD_CREATURE,  // creature_t: identifies it, so that a reference can follow
    FIELD_REFERENCE, // creature_ref_t, to an earlier creature of the kind `low`
    FIELD_OBJECT,    // its fields follow, up to FIELD_END
    FIELD_LIST,      // int32_t, its length, at most `high`; that many objects follow, and FIELD_END
    FIELD_END,
} field_type_t;

typedef struct {
    field_type_t type;
    const char *name; // NULL for an entry of a list
    void *value;
    int32_t low, high;
    const char *const *names;
} field_t;

typedef struct visitor visitor_t;

// Embed this as the first member of a struct with the visitor's own data.
struct visitor {
    void (*field)(visitor_t *visitor, const field_t *field); // NULL while hashing
    uint64_t hash, other_hash;
    bool loading;
    const char *refusal; // set by the walk, for a loader to report at the next field
};

// Shows every field to a visitor that changes none, in an order that follows from the state alone.
void sim_visit(const sim_t *sim, visitor_t *visitor);

// The same for the player's fields only.
void player_visit(const player_t *player, visitor_t *visitor);

// Lets a visitor fill an all-zero state. It cannot be played until sim_adopt has accepted it.
void sim_fill(sim_t *sim, visitor_t *visitor);

// Creatures in order of identity. The caller frees the array.
const creature_t **sim_creatures(const sim_t *sim, int32_t *count);
const creature_t **sim_simulated_creatures(const sim_t *sim, int32_t *count);

// Hashes of pieces are summed, so that the order in which they are stored never matters.
uint64_t creature_hash(const creature_t *creature);
uint64_t creature_list_hash(const creature_list_t *list);
uint64_t chunk_hash(const chunk_t *chunk); // without its creatures

#endif
