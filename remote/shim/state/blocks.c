#include "blocks.h"

#include "../base/far_memory.h"
#include "exposure.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MANY_NOTES = 1 << 14 // Giving their pages back is quicker than clearing more than so many.
};

static block_note_t *_Atomic *regions(void) {
    static bool is_decided;
    static block_note_t *_Atomic *table;
    if (!is_decided && environ) { // the first call comes before any thread has started
        is_decided = true;
        table = getenv(ENV_BLOCKS) ? map_far(REGION_COUNT * sizeof *table, -1) : NULL;
        if (table)
            exposure()->regions = (uintptr_t)table;
    }
    return table;
}

// NULL if the address cannot have a note.
static block_note_t *note_of(uint64_t address) {
    if (!address || !regions() || address >> ADDRESS_BITS)
        return NULL;
    block_note_t *_Atomic *region = &regions()[address >> REGION_BITS];
    block_note_t *none = NULL;
    if (!*region) // if two threads come here at once, one mapping stays untouched
        atomic_compare_exchange_strong(region, &none, map_far(NOTES_A_REGION * sizeof *none, -1));
    return *region ? *region + address / BLOCK_ALIGNMENT % NOTES_A_REGION : NULL;
}

static void clear(block_note_t *notes, size_t count) {
    char *start = (char *)notes;
    size_t size = count * sizeof *notes;
    if (count > MANY_NOTES) {
        size_t page = (size_t)getpagesize();
        size_t head = -(uintptr_t)start % page;
        size_t whole = (size - head) / page * page;
        memset(start, 0, head);
        madvise(start + head, whole, MADV_DONTNEED);
        start += head + whole;
        size -= head + whole;
    }
    memset(start, 0, size);
}

// A block may cover the starts of earlier ones, and a pointer into it must not seem to dangle.
void *note_taken(void *block, size_t size) {
    int before = errno;
    block_note_t *first = note_of((uintptr_t)block);
    uint64_t end =
        ((uintptr_t)block + size) / BLOCK_ALIGNMENT + 1; // a pointer may lie just past it
    for (uint64_t at = (uintptr_t)block / BLOCK_ALIGNMENT; first && at < end;) {
        uint64_t room = NOTES_A_REGION - at % NOTES_A_REGION;
        block_note_t *notes = note_of(at * BLOCK_ALIGNMENT);
        if (notes && end - at <= room && notes[end - at - 1] != BLOCK_FREED)
            end--; // another allocator may have begun a live block there
        if (notes)
            clear(notes, end - at < room ? end - at : room);
        at += room;
    }
    if (first)
        *first = size < BLOCK_FREED - 1 ? (block_note_t)size + 1 : 0;
    errno = before;
    return block;
}

void note_freed(const void *block) {
    block_note_t *note = note_of((uintptr_t)block);
    if (note && *note) // a block that we did not see come stays unknown
        *note = BLOCK_FREED;
}
