#include "sim/search.h"

#include <string.h>

enum {
    STEP_COST = 10,
    CROWDED_STEP_COST = 21,
    HEURISTIC_WEIGHT = 10,

    NODE_BITS = 12,
    NODES_MAX = 1 << NODE_BITS,
    SMALL_TABLE_SIZE = 512, // enough for ROUTE_EXPANSIONS, and quick to clear
    SCAN_WIDTH = 8,
    CLOSED = INT32_MAX,
};

_Static_assert((SEARCH_EXPANSIONS_MAX + 2) * DIRECTION_COUNT < NODES_MAX, "nodes must fit");
_Static_assert((ROUTE_EXPANSIONS + 1) * DIRECTION_COUNT < SMALL_TABLE_SIZE, "nodes must fit");
_Static_assert((int)ROUTE_EXPANSIONS <= (int)ROUTE_CAPACITY, "a route must fit");

typedef struct {
    point_t at;
    int32_t cost;
    uint16_t parent;
    uint8_t direction; // of the step from the parent
} node_t;

// The cells met so far. Nodes count from 1, so that 0 marks an empty slot.
typedef struct {
    uint32_t count, slot_mask;
    uint16_t slots[NODES_MAX];
    int32_t ranks[NODES_MAX];
    node_t nodes[NODES_MAX];
} frontier_t;

// The open node of the lowest rank is expanded next: the lowest estimate, and then the newest.
static int32_t rank_of(int32_t estimate, uint32_t node) {
    return estimate << NODE_BITS | (int32_t)(NODES_MAX - 1 - node);
}

// The best open node, or 0. Searches are so small that a scan, in a form that compilers
// vectorise, beats a heap and its mispredicted branches.
static uint32_t best_open_node(frontier_t *frontier) {
    int32_t best[SCAN_WIDTH];
    for (uint32_t lane = 0; lane < SCAN_WIDTH; lane++) {
        best[lane] = CLOSED;
        frontier->ranks[frontier->count + lane] = CLOSED;
    }
    for (size_t i = 0; i < frontier->count; i += SCAN_WIDTH) {
        for (size_t lane = 0; lane < SCAN_WIDTH; lane++) {
            best[lane] = int_min(best[lane], frontier->ranks[i + lane]);
        }
    }
    int32_t rank = CLOSED;
    for (int lane = 0; lane < SCAN_WIDTH; lane++) {
        rank = int_min(rank, best[lane]);
    }
    return NODES_MAX - 1 - (uint32_t)rank % NODES_MAX;
}

// Opens a cell, unless a way there that is as cheap is known.
static inline void offer(frontier_t *frontier, node_t node, point_t goal) {
    uint32_t slot = (uint32_t)node.at.x + (uint32_t)node.at.y * 87;
    uint32_t index = frontier->slots[slot & frontier->slot_mask];
    while (index && !point_equal(frontier->nodes[index].at, node.at)) {
        slot += 181;
        index = frontier->slots[slot & frontier->slot_mask];
    }
    if (!index) {
        index = frontier->count++;
        frontier->slots[slot & frontier->slot_mask] = (uint16_t)index;
    } else if (frontier->nodes[index].cost <= node.cost) {
        return;
    }
    int32_t manhattan = int_abs(goal.x - node.at.x) + int_abs(goal.y - node.at.y);
    frontier->nodes[index] = node;
    frontier->ranks[index] = rank_of(node.cost + HEURISTIC_WEIGHT * manhattan, index);
}

static void expand(frontier_t *frontier, uint32_t index, world_t *world, const search_t *search) {
    node_t from = frontier->nodes[index];
    neighbours_t around = world_neighbours(world, from.at);
    uint32_t open = search->around_creatures ? around.floor & ~around.occupied : around.floor;
    frontier->ranks[index] = CLOSED;
    for (; open; open &= open - 1) {
        direction_t direction = (direction_t)__builtin_ctz(open);
        node_t next = {
            .at = point_step(from.at, direction),
            .cost = from.cost + (around.occupied >> direction & 1 ? CROWDED_STEP_COST : STEP_COST),
            .parent = (uint16_t)index,
            .direction = (uint8_t)direction,
        };
        if (!search->around_creatures || !point_equal(next.at, search->player)) {
            offer(frontier, next, search->to);
        }
    }
}

bool search_route(world_t *world, const search_t *search, route_t *route) {
    frontier_t frontier;
    uint32_t slot_count = search->max_expansions > ROUTE_EXPANSIONS ? NODES_MAX : SMALL_TABLE_SIZE;
    memset(frontier.slots, 0, slot_count * sizeof frontier.slots[0]);
    frontier.slot_mask = slot_count - 1;
    frontier.ranks[0] = CLOSED;
    frontier.count = 1;
    offer(&frontier, (node_t){.at = search->from}, search->to);
    if (route) {
        *route = (route_t){0};
    }

    uint32_t best = 1;
    for (int32_t expansions = 0; !point_equal(frontier.nodes[best].at, search->to); expansions++) {
        if (expansions == search->max_expansions) {
            return false;
        }
        expand(&frontier, best, world, search);
        best = best_open_node(&frontier);
        if (!best) {
            return false;
        }
    }
    for (; route && frontier.nodes[best].parent; best = frontier.nodes[best].parent) {
        route_push(route, frontier.nodes[best].direction);
    }
    return true;
}
