// Allocation that cannot fail: a game that has run out of memory stops.
#ifndef COMEDOWN_SIM_MEMORY_H
#define COMEDOWN_SIM_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline void *memory_resize(void *block, size_t count, size_t size) {
    block = count > SIZE_MAX / size ? NULL : realloc(block, count ? count * size : 1);
    if (!block) {
        abort();
    }
    return block;
}

static inline void *memory_zeroed(size_t count, size_t size) {
    return memset(memory_resize(NULL, count, size), 0, count * size);
}

// NULL for no elements.
static inline void *memory_copy(const void *from, size_t count, size_t size) {
    return count ? memcpy(memory_resize(NULL, count, size), from, count * size) : NULL;
}

// Makes room for one more element in an array that holds `count`. The array may move.
static inline void *memory_grow(void *array, int32_t count, int32_t *capacity, size_t size) {
    if (count < *capacity) {
        return array;
    }
    *capacity = count + count / 2 + 4;
    return memory_resize(array, (size_t)*capacity, size);
}

#endif
