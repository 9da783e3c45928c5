// A malloc that depends on nothing but the order of its calls. Loaded with LD_PRELOAD.
//
// Blocks are zeroed, rise in address and are never reused, so a game that reads fresh or freed
// memory, or sorts by address, plays alike whatever else it allocates. A failure that goes away
// here is a memory bug. DOUBLETAKE_ORDERLY then brings back one danger at a time: "falling" turns
// round every comparison of addresses, and "spoilt" fills fresh and freed blocks.
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    ARENA_SIZE = 256 << 20, // once it is spent, glibc takes over
    HEADER_SIZE = 16,       // holds the block's size, and keeps blocks aligned
    FRESH_BYTE = 0x01,
    FREED_BYTE = 0xfe,
};

// NOLINTBEGIN: glibc's names for the real ones
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);
// NOLINTEND

static _Alignas(HEADER_SIZE) char arena[ARENA_SIZE];
static atomic_size_t used;

static bool mode_is(const char *name) {
    static _Atomic(const char *) mode;
    if (!mode) {
        mode = getenv("DOUBLETAKE_ORDERLY");
    }
    return mode && strcmp(mode, name) == 0;
}

static bool is_ours(const void *block) {
    return (uintptr_t)block - (uintptr_t)arena < ARENA_SIZE;
}

static size_t size_of(const void *block) {
    return ((const size_t *)block)[-1];
}

static void *take_zeroed(size_t size) {
    size_t room = (size / HEADER_SIZE + 2) * HEADER_SIZE;
    size_t start = size < ARENA_SIZE ? atomic_fetch_add(&used, room) : ARENA_SIZE;
    if (start >= ARENA_SIZE || room > ARENA_SIZE - start) {
        return __libc_calloc(1, size);
    }
    char *block = &arena[(mode_is("falling") ? ARENA_SIZE - start - room : start) + HEADER_SIZE];
    memcpy(block - sizeof size, &size, sizeof size);
    return block;
}

void *malloc(size_t size) {
    void *block = take_zeroed(size);
    return block && mode_is("spoilt") ? memset(block, FRESH_BYTE, size) : block;
}

void *calloc(size_t nmemb, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(nmemb, size, &total) ? NULL : take_zeroed(total);
}

void free(void *ptr) {
    if (!is_ours(ptr)) {
        __libc_free(ptr);
    } else if (mode_is("spoilt")) {
        memset(ptr, FREED_BYTE, size_of(ptr));
    }
}

void *realloc(void *ptr, size_t size) {
    if (ptr && !is_ours(ptr)) {
        return __libc_realloc(ptr, size);
    }
    void *moved = malloc(size);
    if (ptr && moved) {
        memcpy(moved, ptr, size_of(ptr) < size ? size_of(ptr) : size);
        free(ptr);
    }
    return moved;
}
