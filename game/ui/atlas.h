// The chunks that a picture needs. The camera sees beyond those that the rules have made, so the
// rest are peeked at, and kept here, outside the game, for the next frame.
#ifndef COMEDOWN_UI_ATLAS_H
#define COMEDOWN_UI_ATLAS_H

#include "sim/world.h"

enum {
    ATLAS_CAPACITY = 12 * 12
}; // enough for the largest grid and its margin

typedef struct peek peek_t;

// All zero is an empty atlas.
typedef struct {
    int count;
    const chunk_t *chunks[ATLAS_CAPACITY]; // valid until the next gathering or step
    int peek_count;
    peek_t *peeks[ATLAS_CAPACITY];
} atlas_t;

void atlas_gather(atlas_t *atlas, const world_t *world, chunk_span_t span);

void atlas_free(atlas_t *atlas);

#endif
