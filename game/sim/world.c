#include "sim/world.h"

#include "sim/memory.h"
#include "sim/visit.h"

enum {
    FIRST_SLOT_COUNT = 128, // a power of two
};

// The slot that holds a chunk, or the empty one where it belongs. The table is never full.
static chunk_t **find_slot(const world_t *world, point_t origin) {
    uint32_t mask = (uint32_t)world->slot_count - 1;
    uint64_t hash = (uint32_t)origin.x * UINT64_C(0x9e3779b97f4a7c15) +
                    (uint32_t)origin.y * UINT64_C(0xc2b2ae3d27d4eb4f);
    uint32_t slot = (uint32_t)(hash >> 36) & mask;
    while (world->slots[slot] && !point_equal(world->slots[slot]->origin, origin)) {
        slot = (slot + 1) & mask;
    }
    return &world->slots[slot];
}

static void grow_table(world_t *world) {
    chunk_t **old_slots = world->slots;
    int32_t old_count = world->slot_count;
    world->slot_count = int_max(FIRST_SLOT_COUNT, old_count * 2);
    world->slots = memory_zeroed((size_t)world->slot_count, sizeof(chunk_t *));
    for (int32_t i = 0; i < old_count; i++) {
        if (old_slots[i]) {
            *find_slot(world, old_slots[i]->origin) = old_slots[i];
        }
    }
    free(old_slots);
}

static chunk_t *copy_chunk(const chunk_t *chunk) {
    chunk_t *copy = memory_copy(chunk, 1, sizeof *chunk);
    copy->sleepers = creature_list_copy(&chunk->sleepers);
    return copy;
}

const chunk_t *world_find(const world_t *world, point_t cell) {
    return world->slot_count ? *find_slot(world, chunk_origin(cell)) : NULL;
}

const chunk_t *world_peek(const world_t *world, point_t cell, chunk_draft_t *scratch) {
    const chunk_t *chunk = world_find(world, cell);
    if (chunk) {
        return chunk;
    }
    chunk_generate(scratch, world->seed, chunk_origin(cell), (rng_tracer_t){0});
    return &scratch->chunk;
}

chunk_t *world_insert(world_t *world, const chunk_t *chunk) {
    if (world->chunk_count >= world->slot_count / 4) {
        grow_table(world);
    }
    chunk_t *copy = copy_chunk(chunk);
    *find_slot(world, copy->origin) = copy;
    world->chunk_count++;
    world->dormant_chunks += chunk_hash(copy);
    world->dormant_creatures += creature_list_hash(&copy->sleepers);
    return copy;
}

// Kept out of line, with its large frame, since nearly every fetch finds its chunk.
__attribute__((noinline)) static chunk_t *make_chunk(world_t *world, point_t origin) {
    chunk_draft_t draft;
    chunk_generate(&draft, world->seed, origin, world->tracer);
    return world_insert(world, &draft.chunk);
}

chunk_t *world_fetch(world_t *world, point_t origin) {
    chunk_t *chunk = world->slot_count ? *find_slot(world, origin) : NULL;
    return chunk ? chunk : make_chunk(world, origin);
}

// Three cells of a row, from column `x` of one chunk on into the next.
static uint32_t three_across(const bitmap_t *west, const bitmap_t *east, int32_t x, int32_t y) {
    return (west->rows[y] | (uint64_t)east->rows[y] << CHUNK_SIZE) >> x & 7;
}

neighbours_t world_neighbours_across_edge(world_t *world, point_t cell) {
    uint32_t trees = 0;
    uint32_t occupied = 0;
#pragma GCC unroll 3
    for (int32_t row = 0; row < 3; row++) {
        point_t first = {cell.x - 1, cell.y - 1 + row};
        const chunk_t *west = world_chunk(world, first);
        const chunk_t *east = world_chunk(world, (point_t){cell.x + 1, first.y});
        int32_t x = chunk_offset(first.x);
        int32_t y = chunk_offset(first.y);
        trees |= three_across(&west->trees, &east->trees, x, y) << 3 * row;
        occupied |= three_across(&west->occupied, &east->occupied, x, y) << 3 * row;
    }
    // Of the nine bits, the middle one is no neighbour.
    return (neighbours_t){.floor = ((trees & 0x0f) | (trees >> 1 & 0xf0)) ^ 0xff,
                          .occupied = (occupied & 0x0f) | (occupied >> 1 & 0xf0)};
}

void world_mark_disc(world_t *world, world_mark_t mark, point_t centre, int32_t radius) {
    int32_t half_widths[SIGHT_MAX];
    for (int32_t dy = 0, dx = radius; dy < radius; dy++) {
        while (dx * dx + dy * dy >= radius * radius) {
            dx--;
        }
        half_widths[dy] = dx;
    }
    chunk_span_t span = chunk_span_around(centre, radius - 1);
    FOR_EACH_ORIGIN (origin, span) {
        chunk_t *chunk = world_chunk(world, origin);
        bitmap_t *bitmap = mark == MARK_LIT ? &chunk->lit : &chunk->explored;
        point_t middle = point_sub(centre, origin);
        int32_t last_row = int_min(CHUNK_SIZE - 1, middle.y + radius - 1);
        for (int32_t y = int_max(0, middle.y - radius + 1); y <= last_row; y++) {
            int32_t half = half_widths[int_abs(y - middle.y)];
            // The margin keeps the shift positive where the row starts west of the chunk.
            uint64_t run = (UINT64_C(2) << 2 * half) - 1;
            int32_t margin = 2 * SIGHT_MAX;
            bitmap->rows[y] |= (uint32_t)(run << (middle.x - half + margin) >> margin);
        }
    }
}

void world_focus(world_t *world, point_t centre) {
    chunk_span_t next = chunk_span_around(centre, SIGHT_MAX);
    if (world->focused) {
        if (point_equal(next.first, world->focus.first) &&
            point_equal(next.last, world->focus.last)) {
            return;
        }
        FOR_EACH_ORIGIN (origin, world->focus) {
            world->dormant_chunks += chunk_hash(world_chunk(world, origin));
        }
    }
    FOR_EACH_ORIGIN (origin, next) {
        uint64_t hash = chunk_hash(world_chunk(world, origin)); // making it changes the sum
        world->dormant_chunks -= hash;
    }
    world->focused = true;
    world->focus = next;
}

void world_clear(world_t *world) {
    for (int32_t i = 0; i < world->slot_count; i++) {
        if (world->slots[i]) {
            free(world->slots[i]->sleepers.all);
            free(world->slots[i]);
        }
    }
    free(world->slots);
    *world = (world_t){.tracer = world->tracer};
}

world_t world_copy(const world_t *world) {
    world_t copy = *world;
    memset(copy.recent, 0, sizeof copy.recent);
    copy.slots = memory_copy(world->slots, (size_t)world->slot_count, sizeof(chunk_t *));
    for (int32_t i = 0; i < copy.slot_count; i++) {
        if (copy.slots[i]) {
            copy.slots[i] = copy_chunk(copy.slots[i]);
        }
    }
    return copy;
}
