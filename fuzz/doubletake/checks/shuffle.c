// A malloc that hands out blocks in a random order of address. Loaded with LD_PRELOAD.
//
// ASLR moves the heap but keeps its order, so it cannot expose code that sorts by address. Here
// each size class has a pool of real glibc blocks, and a request takes one at random. free needs no
// help, since the blocks are glibc's own. DOUBLETAKE_SHUFFLE is the seed, and 0 shuffles nothing.
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    POOL_SIZE = 16,
    CLASS_COUNT = 13, // 16 bytes to 64 KiB, in powers of two
};

// NOLINTBEGIN: glibc's names for the real ones
void *__libc_malloc(size_t size);
void *__libc_realloc(void *block, size_t size);
// NOLINTEND

#define PER_THREAD static _Thread_local __attribute__((tls_model("initial-exec")))
PER_THREAD void *pools[CLASS_COUNT][POOL_SIZE];
PER_THREAD uint64_t random_state;

static bool is_on(void) {
    if (random_state == 0) {
        const char *seed = getenv("DOUBLETAKE_SHUFFLE");
        random_state = 1 + (seed ? strtoull(seed, NULL, 10) : 0);
    }
    return random_state != 1;
}

static unsigned random_slot(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(random_state >> 40) % POOL_SIZE;
}

static void *take(size_t size) {
    int size_class = 0;
    while (size_class < CLASS_COUNT && ((size_t)16 << size_class) < size) {
        size_class++;
    }
    if (size_class == CLASS_COUNT || !is_on()) {
        return __libc_malloc(size);
    }
    void **pool = pools[size_class];
    size_t class_size = (size_t)16 << size_class;
    if (!pool[0]) {
        for (int i = 0; i < POOL_SIZE; i++) {
            pool[i] = __libc_malloc(class_size);
        }
    }
    unsigned slot = random_slot();
    void *block = pool[slot];
    pool[slot] = __libc_malloc(class_size);
    return block;
}

void *malloc(size_t size) {
    return take(size);
}

// Always moves, so that a pointer kept from before is sure to dangle.
void *realloc(void *ptr, size_t size) {
    if (ptr && (size > ((size_t)16 << CLASS_COUNT) || !is_on())) {
        return __libc_realloc(ptr, size); // copying a large one at each growth would crawl
    }
    void *moved = take(size);
    if (ptr && moved) {
        size_t old_size = malloc_usable_size(ptr);
        memcpy(moved, ptr, old_size < size ? old_size : size);
        free(ptr);
    }
    return moved;
}

void *calloc(size_t nmemb, size_t size) {
    size_t total = 0;
    void *block = __builtin_mul_overflow(nmemb, size, &total) ? NULL : take(total);
    return block ? memset(block, 0, total) : NULL;
}
