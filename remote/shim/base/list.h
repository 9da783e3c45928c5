// A list that grows outside the game's heap. All zeros is an empty one.
#ifndef SHIM_BASE_LIST_H
#define SHIM_BASE_LIST_H

#include <stddef.h>
#include <sys/mman.h>

typedef struct {
    char *bytes;
    size_t size, room;
} list_t;

// The new bytes, at its end, or NULL if memory ran out. The list may move.
static inline void *list_extend(list_t *list, size_t size) {
    if (list->room - list->size < size) {
        size_t room = 2 * (list->room + size);
        void *bytes = list->bytes ? mremap(list->bytes, list->room, room, MREMAP_MAYMOVE)
                                  : mmap(NULL, room, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (bytes == MAP_FAILED)
            return NULL;
        list->bytes = bytes;
        list->room = room;
    }
    list->size += size;
    return list->bytes + list->size - size;
}

static inline void list_clear(list_t *list) {
    if (list->bytes)
        munmap(list->bytes, list->room);
    *list = (list_t){0};
}

#endif
