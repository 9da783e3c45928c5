// One square of the forest.
#ifndef COMEDOWN_SIM_CHUNK_H
#define COMEDOWN_SIM_CHUNK_H

#include "sim/creature.h"
#include "sim/rng.h"

enum {
    CHUNK_SIZE = 32,
    CHUNK_ITEMS_MAX = 16, // twelve, and the dose and food that are added near the start
    CHUNK_SPAWN_MAX = 96, // twelve standard deviations above the mean; more would not spawn
};

// One bit for each cell of a chunk: bit x of row y.
typedef struct {
    uint32_t rows[CHUNK_SIZE];
} bitmap_t;

typedef struct {
    point_t at;
    int32_t strength;
    uint8_t kind; // item_kind_t
} item_t;

typedef struct {
    point_t origin; // its northwest cell
    bitmap_t trees;
    bitmap_t occupied; // by a creature, awake or asleep; follows from their positions
    bitmap_t explored;
    bitmap_t lit;
    int32_t item_count;
    item_t items[CHUNK_ITEMS_MAX];
    creature_list_t sleepers; // its creatures, but for those in the game's `awake` list
} chunk_t;

// A chunk as the seed first gives it, with room for its creatures. It owns no memory.
typedef struct {
    chunk_t chunk;
    creature_t creatures[CHUNK_SPAWN_MAX];
} chunk_draft_t;

// A coordinate within its chunk.
static inline int32_t chunk_offset(int32_t coordinate) {
    return (int32_t)((uint32_t)coordinate % CHUNK_SIZE);
}

// The origin of the chunk that holds a cell.
static inline point_t chunk_origin(point_t cell) {
    return (point_t){cell.x - chunk_offset(cell.x), cell.y - chunk_offset(cell.y)};
}

// These take a cell of the bitmap's chunk, in world coordinates.
static inline bool bitmap_get(const bitmap_t *bitmap, point_t cell) {
    return bitmap->rows[chunk_offset(cell.y)] >> chunk_offset(cell.x) & 1;
}

static inline void bitmap_set(bitmap_t *bitmap, point_t cell) {
    bitmap->rows[chunk_offset(cell.y)] |= UINT32_C(1) << chunk_offset(cell.x);
}

static inline void bitmap_clear(bitmap_t *bitmap, point_t cell) {
    bitmap->rows[chunk_offset(cell.y)] &= ~(UINT32_C(1) << chunk_offset(cell.x));
}

// The result depends on the seed and the origin alone.
void chunk_generate(chunk_draft_t *draft, uint64_t seed, point_t origin, rng_tracer_t tracer);

uint64_t chunk_position_hash(uint64_t seed, point_t origin);

// The item on a cell, or NULL.
const item_t *chunk_item_at(const chunk_t *chunk, point_t cell);

// Removes the item on a cell, if there is one.
void chunk_remove_item(chunk_t *chunk, point_t cell);

#endif
