#include "ui/atlas.h"

#include <assert.h>

#include "sim/memory.h"

struct peek {
    uint64_t seed;
    point_t origin;
    chunk_draft_t draft;
};

// Room for a peek that is no part of this gathering.
static peek_t *spare_peek(atlas_t *atlas, uint64_t seed, chunk_span_t span) {
    for (int i = 0; i < atlas->peek_count; i++) {
        if (atlas->peeks[i]->seed != seed || !chunk_span_holds(span, atlas->peeks[i]->origin)) {
            return atlas->peeks[i];
        }
    }
    peek_t *peek = memory_zeroed(1, sizeof *peek);
    atlas->peeks[atlas->peek_count++] = peek;
    return peek;
}

static const chunk_t *look_at(atlas_t *atlas, const world_t *world, point_t origin,
                              chunk_span_t span) {
    const chunk_t *made = world_find(world, origin);
    if (made) {
        return made;
    }
    for (int i = 0; i < atlas->peek_count; i++) {
        if (atlas->peeks[i]->seed == world->seed && point_equal(atlas->peeks[i]->origin, origin)) {
            return &atlas->peeks[i]->draft.chunk;
        }
    }
    peek_t *peek = spare_peek(atlas, world->seed, span);
    peek->seed = world->seed;
    peek->origin = origin;
    return world_peek(world, origin, &peek->draft);
}

void atlas_gather(atlas_t *atlas, const world_t *world, chunk_span_t span) {
    atlas->count = 0;
    for (int32_t y = span.first.y; y <= span.last.y; y += CHUNK_SIZE) {
        for (int32_t x = span.first.x; x <= span.last.x; x += CHUNK_SIZE) {
            assert(atlas->count < ATLAS_CAPACITY);
            atlas->chunks[atlas->count++] = look_at(atlas, world, (point_t){x, y}, span);
        }
    }
}

void atlas_free(atlas_t *atlas) {
    while (atlas->peek_count > 0) {
        free(atlas->peeks[--atlas->peek_count]);
    }
    atlas->count = 0;
}
