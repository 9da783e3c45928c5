// Monsters, people, the friend and signposts.
#ifndef COMEDOWN_SIM_CREATURE_H
#define COMEDOWN_SIM_CREATURE_H

#include "sim/route.h"
#include "sim/rules.h"

typedef struct {
    point_t at;
    point_t home; // where it spawned, which is its identity
    route_t route;
    point_t summons; // where the pack has called it to, if `summoned`; else zero
    int32_t ap;
    uint8_t kind;  // creature_kind_t
    uint8_t bonus; // bonus_t; only people have one
    bool summoned;
    bool dead; // within a step only: the dead are swept away before it ends
} creature_t;

// Names one creature, or nobody, wherever it is stored.
typedef struct {
    bool set;
    point_t home;
} creature_ref_t;

typedef struct {
    creature_t *all;
    int32_t count, capacity;
} creature_list_t;

// True of the friend and signposts, which the story places and which never leave home. One may
// stand where another creature spawned, so identity is the home together with this.
static inline bool creature_is_landmark(const creature_t *creature) {
    return creature->kind >= CREATURE_FRIEND;
}

// Appends a copy. The list may move, and with it every pointer into it.
void creature_list_add(creature_list_t *list, const creature_t *creature);

// Fills the gap with the last creature. No rule may depend on the order of a list.
void creature_list_remove(creature_list_t *list, int32_t index);

creature_list_t creature_list_copy(const creature_list_t *list);

#endif
