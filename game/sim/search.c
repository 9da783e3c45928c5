// A* with a twist for speed: only expanded cells get a node. Each node keeps its unexpanded
// neighbours as a bit mask, and offers the best of them. That leaves no heap, and few branches
// for the processor to guess wrong.
#include "sim/search.h"

#include <string.h>

enum {
    STEP_COST = 10,
    CROWDED_STEP_COST = 21,
    HEURISTIC_WEIGHT = 10,

    DIRECTION_BITS = 3,
    NODE_BITS = 9,
    NODES_MAX = 1 << NODE_BITS,
    LANES = 8, // offers are scanned this many at a time
    NO_OFFER = INT32_MAX,
    SLOTS_PER_NODE = 4,
};

_Static_assert(SEARCH_EXPANSIONS_MAX + LANES < NODES_MAX, "the nodes must fit");
_Static_assert((int)ROUTE_EXPANSIONS <= (int)ROUTE_CAPACITY, "a route must fit");

typedef struct {
    point_t at;
    int32_t cost;
    uint16_t parent;       // nodes count from 1, so that 0 is none
    uint8_t direction;     // of the step from the parent
    uint8_t open, crowded; // neighbours
} node_t;

typedef struct {
    point_t goal;
    uint32_t count, slot_mask;
    uint32_t offered; // later nodes make their offers when one is next needed
    uint16_t slots[NODES_MAX * SLOTS_PER_NODE]; // finds the node of a cell
    int32_t offers[NODES_MAX];
    node_t nodes[NODES_MAX];
} tree_t;

// After a step in each direction, the neighbours that the last cell did not have. It has already
// offered the others, for less.
static const uint8_t new_neighbours[DIRECTION_COUNT] = {0x2f, 0x07, 0x97, 0x29,
                                                        0x94, 0xe9, 0xe0, 0xf4};

// By the signs of the way to the goal, y then x. Byte n is the mask of the steps that change the
// Manhattan distance by n - 2.
static const uint64_t steps_by_change[3][3] = {
    {0x8050240a01, 0xa058050200, 0x2048811204},
    {0x8452210800, 0xa55a000000, 0x214a841000},
    {0x0412814820, 0x051aa04000, 0x010a245080},
};

static uint64_t steps_towards(point_t way) {
    return steps_by_change[(way.y >= 0) + (way.y > 0)][(way.x >= 0) + (way.x > 0)];
}

// Of the steps in a mask, the first that does most for the distance: the byte of its change, times
// 8, plus its direction. An empty mask gives a worse change than any step can.
static int32_t best_step(uint32_t mask, uint64_t by_change) {
    return __builtin_ctzll((mask * UINT64_C(0x0101010101) & by_change) | UINT64_C(1) << 63);
}

// What a step adds to the estimate, times 8, plus its direction.
static int32_t priced(int32_t step, int32_t cost) {
    return (cost + HEURISTIC_WEIGHT * (step / 8 - 2)) * DIRECTION_COUNT + step % 8;
}

// Packs the node's best open neighbour so that the lowest number wins: the lowest estimate, then
// the newest node, then the first direction.
static inline int32_t offer_of(const tree_t *tree, uint32_t index) {
    const node_t *node = &tree->nodes[index];
    point_t way = point_sub(tree->goal, node->at);
    uint64_t by_change = steps_towards(way);
    int32_t step =
        int_min(priced(best_step(node->open & ~node->crowded, by_change), STEP_COST),
                priced(best_step(node->open & node->crowded, by_change), CROWDED_STEP_COST));
    int32_t estimate = node->cost + HEURISTIC_WEIGHT * (int_abs(way.x) + int_abs(way.y));
    uint32_t best = (uint32_t)(estimate * DIRECTION_COUNT + step);
    uint32_t rank = best / DIRECTION_COUNT << NODE_BITS | (NODES_MAX - 1 - index);
    return node->open ? (int32_t)(rank << DIRECTION_BITS | best % DIRECTION_COUNT) : NO_OFFER;
}

// Closes one of a node's open neighbours, and returns it as a node to be.
static inline node_t take(tree_t *tree, uint32_t index, direction_t direction) {
    node_t *parent = &tree->nodes[index];
    parent->open &= (uint8_t) ~(1U << direction);
    return (node_t){
        .at = point_step(parent->at, direction),
        .cost = parent->cost + (parent->crowded >> direction & 1 ? CROWDED_STEP_COST : STEP_COST),
        .parent = (uint16_t)index,
        .direction = (uint8_t)direction,
    };
}

// Takes the best offer of all. False if there is none.
static inline bool take_best(tree_t *tree, node_t *next) {
    while (tree->offered < tree->count) {
        tree->offered++;
        tree->offers[tree->offered] = offer_of(tree, tree->offered);
        tree->offers[tree->offered + LANES - 1] = NO_OFFER; // as far as the scan may read
    }
    int32_t best = NO_OFFER;
    for (size_t i = 0; i <= tree->count; i += LANES) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            best = int_min(best, tree->offers[i + lane]);
        }
    }
    if (best == NO_OFFER) {
        return false;
    }
    uint32_t index = NODES_MAX - 1 - ((uint32_t)best >> DIRECTION_BITS) % NODES_MAX;
    *next = take(tree, index, (direction_t)((uint32_t)best % DIRECTION_COUNT));
    tree->offers[index] = offer_of(tree, index);
    return true;
}

// The newest node had the lowest estimate, and a free step towards the goal does not raise it. Such
// a step beats every offer, so most need no look at the others. False if there is none.
static inline bool take_shortcut(tree_t *tree, node_t *next) {
    const node_t *newest = &tree->nodes[tree->count];
    int32_t step = best_step(newest->open & ~newest->crowded,
                             steps_towards(point_sub(tree->goal, newest->at)));
    if (step / 8 >= 2) {
        return false;
    }
    *next = take(tree, tree->count, (direction_t)(step % 8));
    return true;
}

// The slot of a cell's node, or the empty one where it belongs.
static uint16_t *find_slot(tree_t *tree, point_t cell) {
    uint32_t slot = ((uint32_t)cell.x + (uint32_t)cell.y * 47) & tree->slot_mask;
    while (tree->slots[slot] && !point_equal(tree->nodes[tree->slots[slot]].at, cell)) {
        slot = (slot + 101) & tree->slot_mask;
    }
    return &tree->slots[slot];
}

// The bit of a neighbour mask that stands for the cell, or 0 if it is no neighbour.
static uint32_t neighbour_bit(point_t centre, point_t cell) {
    if (point_dist(centre, cell) != 1) {
        return 0;
    }
    int32_t place = (cell.y - centre.y + 1) * 3 + cell.x - centre.x + 1;
    return 1U << (place > 4 ? place - 1 : place);
}

static void expand(tree_t *tree, node_t node, world_t *world, const search_t *search) {
    neighbours_t around = world_neighbours(world, node.at);
    uint32_t open = around.floor & (node.parent ? new_neighbours[node.direction] : 0xff);
    if (search->around_creatures) {
        open &= ~(around.occupied | neighbour_bit(node.at, search->player));
    }
    node.open = (uint8_t)open;
    node.crowded = (uint8_t)around.occupied;
    tree->nodes[++tree->count] = node;
}

bool search_route(world_t *world, const search_t *search, route_t *route) {
    tree_t tree;
    tree.goal = search->to;
    tree.count = tree.offered = 0;
    // No larger a table than this search needs, for it must be cleared.
    tree.slot_mask =
        UINT32_MAX >> __builtin_clz((uint32_t)search->max_expansions * SLOTS_PER_NODE | 1);
    memset(tree.slots, 0, (tree.slot_mask + 1) * sizeof tree.slots[0]);
    for (int lane = 0; lane < LANES; lane++) {
        tree.offers[lane] = NO_OFFER;
    }
    if (route) {
        *route = (route_t){0};
    }

    node_t node = {.at = search->from};
    while (!point_equal(node.at, search->to)) {
        uint16_t *slot = find_slot(&tree, node.at);
        if (!*slot || node.cost < tree.nodes[*slot].cost) {
            if (tree.count == (uint32_t)search->max_expansions) {
                return false;
            }
            expand(&tree, node, world, search);
            *slot = (uint16_t)tree.count;
            if (take_shortcut(&tree, &node)) {
                continue;
            }
        }
        if (!take_best(&tree, &node)) {
            return false;
        }
    }
    for (; route && node.parent; node = tree.nodes[node.parent]) {
        route_push(route, node.direction);
    }
    return true;
}
