#include "sim/chunk.h"

#include <string.h>

enum {
    DENSITY_MIN = 9, // percent of cells that are trees
    DENSITY_MAX = 53,
    NOBODY_WEIGHT = 970,
    SPAWNED_ITEMS = 12,
};

uint64_t chunk_position_hash(uint64_t seed, point_t origin) {
    uint64_t position = (uint64_t)(uint32_t)origin.x << 32 | (uint32_t)origin.y;
    return rng_scramble(seed + rng_scramble(position + 1));
}

// Sets each cell `chances` times in `out_of`, two rows to a draw.
static void scatter(bitmap_t *bitmap, rng_t *rng, int32_t chances, int32_t out_of) {
    for (int y = 0; y < CHUNK_SIZE; y += 2) {
        uint64_t bits = RNG_BITS(rng, (uint32_t)chances, (uint32_t)out_of);
        bitmap->rows[y] = (uint32_t)bits;
        bitmap->rows[y + 1] = (uint32_t)(bits >> CHUNK_SIZE);
    }
}

// Takes running totals of weights, and returns an index.
static uint8_t draw_by_weight(rng_t *rng, const int32_t *totals, int count) {
    int32_t roll = RNG_RANGE(rng, 1, totals[count - 1]);
    uint8_t index = 0;
    for (int i = 0; i < count; i++) {
        index += roll > totals[i];
    }
    return index;
}

static void spawn_creature(creature_t *creature, rng_t *rng, uint8_t kind, point_t at) {
    *creature = (creature_t){.kind = kind, .at = at, .home = at, .ap = 0};
    if (kind == CREATURE_PERSON) {
        creature->bonus = (uint8_t)RNG_RANGE(rng, BONUS_RESOLVE, BONUS_COUNT - 1);
    }
}

static void spawn_creatures(chunk_t *chunk, rng_t *rng) {
    int32_t totals[CREATURE_KIND_COUNT];
    int32_t total = 0;
    for (int kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        total += creature_rules[kind].spawn_weight;
        totals[kind] = total;
    }
    bitmap_t chosen;
    scatter(&chosen, rng, total, total + NOBODY_WEIGHT);

    creature_list_t *list = &chunk->sleepers;
    for (int y = 0; y < CHUNK_SIZE; y++) {
        uint32_t row = chosen.rows[y] & ~chunk->trees.rows[y];
        for (; row && list->count < CHUNK_SPAWN_MAX; row &= row - 1) {
            point_t at = point_add(chunk->origin, (point_t){__builtin_ctz(row), y});
            uint8_t kind = draw_by_weight(rng, totals, CREATURE_KIND_COUNT);
            spawn_creature(&list->all[list->count++], rng, kind, at);
            bitmap_set(&chunk->occupied, at);
        }
    }
}

static void spawn_items(chunk_t *chunk, rng_t *rng) {
    int32_t totals[ITEM_KIND_COUNT];
    int32_t total = 0;
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        total += item_rules[kind].spawn_weight;
        totals[kind] = total;
    }
    bitmap_t taken = chunk->trees;
    while (chunk->item_count < SPAWNED_ITEMS) {
        int32_t x = RNG_RANGE(rng, 0, CHUNK_SIZE - 1);
        int32_t y = RNG_RANGE(rng, 0, CHUNK_SIZE - 1);
        point_t at = point_add(chunk->origin, (point_t){x, y});
        if (bitmap_get(&taken, at)) {
            continue;
        }
        bitmap_set(&taken, at);
        uint8_t kind = draw_by_weight(rng, totals, ITEM_KIND_COUNT);
        const item_rule_t *rule = &item_rules[kind];
        int32_t strength = RNG_RANGE(rng, rule->min_strength, rule->max_strength);
        chunk->items[chunk->item_count++] = (item_t){.at = at, .kind = kind, .strength = strength};
    }
}

void chunk_generate(chunk_draft_t *draft, uint64_t seed, point_t origin, rng_tracer_t tracer) {
    rng_t rng = {.state = chunk_position_hash(seed, origin), .tracer = tracer};
    chunk_t *chunk = &draft->chunk;
    *chunk = (chunk_t){.origin = origin, .sleepers = {.all = draft->creatures}};

    int32_t density = RNG_RANGE(&rng, DENSITY_MIN, DENSITY_MAX);
    scatter(&chunk->trees, &rng, density, 100);
    spawn_creatures(chunk, &rng);
    spawn_items(chunk, &rng);
}

const item_t *chunk_item_at(const chunk_t *chunk, point_t cell) {
    for (int32_t i = 0; i < chunk->item_count; i++) {
        if (point_equal(chunk->items[i].at, cell)) {
            return &chunk->items[i];
        }
    }
    return NULL;
}

void chunk_remove_item(chunk_t *chunk, point_t cell) {
    const item_t *item = chunk_item_at(chunk, cell);
    if (item) {
        ptrdiff_t index = item - chunk->items;
        chunk->item_count--;
        memmove(&chunk->items[index], item + 1, (size_t)(chunk->item_count - index) * sizeof *item);
    }
}
