// The endless forest: the chunks that the rules have made so far.
//
// Whatever takes a mutable world makes the chunks that it touches. Whatever takes a const one
// stores nothing, not even in a cache, so looking never changes a game.
#ifndef COMEDOWN_SIM_WORLD_H
#define COMEDOWN_SIM_WORLD_H

#include "sim/chunk.h"

// The chunks from one origin to another, both included.
typedef struct {
    point_t first, last;
} chunk_span_t;

typedef struct {
    uint64_t seed;
    chunk_t **slots; // an open-addressed table; a chunk never moves
    int32_t slot_count, chunk_count;
    chunk_t *recent[4][4]; // the last chunk looked up, for each place in a repeating block
    rng_tracer_t tracer;

    // A digest rehashes only the chunks in focus and the creatures that are awake. The hashes of
    // all others are kept as sums, so those must not change.
    bool focused;
    chunk_span_t focus;
    uint64_t dormant_chunks, dormant_creatures;
} world_t;

// The chunk that holds a cell, or NULL if the rules have not made it.
const chunk_t *world_find(const world_t *world, point_t cell);

// The chunk that holds a cell. One that the rules have not made is generated into `scratch`.
const chunk_t *world_peek(const world_t *world, point_t cell, chunk_draft_t *scratch);

// The chunks that hold the square of this radius around a cell.
static inline chunk_span_t chunk_span_around(point_t centre, int32_t radius) {
    point_t reach = {radius, radius};
    return (chunk_span_t){chunk_origin(point_sub(centre, reach)),
                          chunk_origin(point_add(centre, reach))};
}

// For the rules and for loading:

// Loops over the origin of each chunk in a span.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `origin`
#define FOR_EACH_ORIGIN(origin, span)                                                              \
    for (point_t origin = (span).first; (origin).y <= (span).last.y;                               \
         (origin) = chunk_span_next(span, origin))
// NOLINTEND(bugprone-macro-parentheses)

static inline point_t chunk_span_next(chunk_span_t span, point_t origin) {
    return origin.x < span.last.x ? (point_t){origin.x + CHUNK_SIZE, origin.y}
                                  : (point_t){span.first.x, origin.y + CHUNK_SIZE};
}

static inline bool chunk_span_holds(chunk_span_t span, point_t origin) {
    return origin.x >= span.first.x && origin.x <= span.last.x && origin.y >= span.first.y &&
           origin.y <= span.last.y;
}

// world_chunk without its shortcut.
chunk_t *world_fetch(world_t *world, point_t origin);

// The chunk that holds a cell, made now if need be.
static inline chunk_t *world_chunk(world_t *world, point_t cell) {
    point_t origin = chunk_origin(cell);
    chunk_t **recent =
        &world->recent[(uint32_t)cell.y / CHUNK_SIZE % 4][(uint32_t)cell.x / CHUNK_SIZE % 4];
    if (!*recent || !point_equal((*recent)->origin, origin)) {
        *recent = world_fetch(world, origin);
    }
    return *recent;
}

static inline bool world_has_tree(world_t *world, point_t cell) {
    return bitmap_get(&world_chunk(world, cell)->trees, cell);
}

static inline bool world_has_creature(world_t *world, point_t cell) {
    return bitmap_get(&world_chunk(world, cell)->occupied, cell);
}

// Each has bit d set if it holds for the neighbour in direction d.
typedef struct {
    uint32_t floor, occupied;
} neighbours_t;

neighbours_t world_neighbours_across_edge(world_t *world, point_t cell);

// The eight bits around a cell that is not on the edge of its chunk.
static inline uint32_t bitmap_around(const bitmap_t *bitmap, int32_t x, int32_t y) {
    uint32_t above = bitmap->rows[y - 1] >> (x - 1) & 7;
    uint32_t beside = bitmap->rows[y] >> (x - 1);
    uint32_t below = bitmap->rows[y + 1] >> (x - 1) & 7;
    return above | (beside & 1) << DIRECTION_WEST | (beside >> 2 & 1) << DIRECTION_EAST |
           below << DIRECTION_SOUTHWEST;
}

static inline neighbours_t world_neighbours(world_t *world, point_t cell) {
    int32_t x = chunk_offset(cell.x);
    int32_t y = chunk_offset(cell.y);
    if (x == 0 || x == CHUNK_SIZE - 1 || y == 0 || y == CHUNK_SIZE - 1) {
        return world_neighbours_across_edge(world, cell);
    }
    const chunk_t *chunk = world_chunk(world, cell);
    return (neighbours_t){.floor = bitmap_around(&chunk->trees, x, y) ^ 0xff,
                          .occupied = bitmap_around(&chunk->occupied, x, y)};
}

typedef enum {
    MARK_EXPLORED,
    MARK_LIT,
} world_mark_t;

// Marks the cells whose d2 from the centre is below radius squared. They must be in focus.
void world_mark_disc(world_t *world, world_mark_t mark, point_t centre, int32_t radius);

// Adds a copy of a chunk that the world does not have yet.
chunk_t *world_insert(world_t *world, const chunk_t *chunk);

// Opens the chunks within SIGHT_MAX of a cell to changes, and closes all others.
void world_focus(world_t *world, point_t centre);

// Empties the world and frees its memory. The tracer stays.
void world_clear(world_t *world);

world_t world_copy(const world_t *world);

#endif
