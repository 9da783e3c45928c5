// malloc and its relatives, on top of whichever allocator comes next.
//
//     DOUBLETAKE_SHUFFLE=7                      malloc hands out addresses in a random order
//     DOUBLETAKE_ORDERLY=rising|falling|spoilt  malloc depends only on the order of its calls
//     DOUBLETAKE_MOVED=40                       and its first 40 blocks lie far below the rest
//
// Stored failures name a setting and expect its addresses again, so what each setting does to a
// sequence of calls must never change. That fixes every constant in this file.
#include "../base/environment.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/sanitizer.h"
#include "../state/blocks.h"
#include "../vary/pinned.h"
#include "../vary/sites.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    POOL_SIZE = 16,
    SMALLEST_CLASS = 16,
    CLASS_COUNT = 13,       // 16 bytes to 64 KiB, in powers of two
    ARENA_SIZE = 256 << 20, // once it is spent, the next allocator takes over
    HEADER_SIZE = 16,       // holds the block's size, and keeps blocks aligned
    FRESH_BYTE = 0x01,
    FREED_BYTE = 0xfe
};

// How far below the arena its twin lies. It is a multiple of the usual sizes of small hash tables,
// so that those keep their order under such a shift.
#define TWIN_DISTANCE (UINT64_C(65536) * 3 * 5 * 7 * 11 * 13 * 17 * 31)

typedef enum {
    HEAP_UNKNOWN,
    HEAP_PLAIN,
    HEAP_SHUFFLED,
    HEAP_ORDERLY
} heap_kind_t;

static struct {
    heap_kind_t kind;
    uint64_t shuffle_seed;
    bool falling, spoilt;
    char *arena;
    atomic_size_t used;
    char *twin;            // of the arena, or NULL. The first blocks lie there instead
    atomic_llong to_move;  // how many more do
    unsigned char perturb; // 0 if there is none, or if glibc sees to it
} heap;

static void (*_Atomic next_free)(void *block);

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's other name for its own
void *__libc_malloc(size_t size);

static char *map_arena(void *place) {
    char *arena = mmap(place, ARENA_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        abort();
    return arena;
}

static void choose_heap(void) {
    heap.kind = HEAP_PLAIN;
    // Blocks of another size or origin would blind a sanitizer.
    if (is_sanitized())
        return;
    const char *orderly = getenv("DOUBLETAKE_ORDERLY");
    const char *shuffle = getenv("DOUBLETAKE_SHUFFLE");
    const char *perturb = getenv("MALLOC_PERTURB_");
    if (perturb && NEXT(malloc) != __libc_malloc)
        heap.perturb = (unsigned char)strtoul(perturb, NULL, 10);
    if (orderly) {
        heap.arena = map_arena(NULL);
        heap.to_move = (long long)number_in("DOUBLETAKE_MOVED", 0);
        if (heap.to_move) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            heap.twin = map_arena((void *)(uintptr_t)((uintptr_t)heap.arena - TWIN_DISTANCE));
        heap.falling = strcmp(orderly, "falling") == 0;
        heap.spoilt = strcmp(orderly, "spoilt") == 0;
        heap.kind = HEAP_ORDERLY;
    } else if (shuffle) {
        heap.shuffle_seed = strtoull(shuffle, NULL, 10);
        heap.kind = HEAP_SHUFFLED;
    }
}

static heap_kind_t heap_kind(void) {
    // dlsym frees its last error message, so the first free is too late to look for the next.
    if (!next_free)
        next_free = NEXT(free);
    if (heap.kind == HEAP_UNKNOWN && environ)
        choose_heap();
    return heap.kind;
}

// ---- Perturbed: glibc's MALLOC_PERTURB_, for allocators that do not know it --------------------

static void *take_next(size_t size) {
    if (!heap.perturb)
        return NEXT(malloc)(size);
    void *block = NEXT(malloc)(size);
    return block ? memset(block, (unsigned char)~heap.perturb, size) : NULL;
}

static void free_next(void *block) {
    if (heap.perturb && block)
        memset(block, heap.perturb, NEXT(malloc_usable_size)(block));
    (next_free ? next_free : NEXT(free))(block);
}

// ---- Shuffled ----------------------------------------------------------------------------------
//
// ASLR moves the heap but keeps its order, so it cannot expose code that sorts by address. Here
// each size class has a pool of real blocks, and a request takes one at random.

static unsigned random_slot(void) {
    static PER_THREAD uint64_t state;
    if (state == 0)
        state = 1 + heap.shuffle_seed;
    // Knuth's linear congruential generator from MMIX.
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 40) % POOL_SIZE;
}

static void *take_shuffled(size_t size) {
    static PER_THREAD void *pools[CLASS_COUNT][POOL_SIZE];
    int size_class = 0;
    while (size_class < CLASS_COUNT && ((size_t)SMALLEST_CLASS << size_class) < size)
        size_class++;
    if (size_class == CLASS_COUNT)
        return take_next(size);
    void **pool = pools[size_class];
    size_t class_size = (size_t)SMALLEST_CLASS << size_class;
    if (!pool[0])
        for (int i = 0; i < POOL_SIZE; i++)
            pool[i] = take_next(class_size);
    unsigned slot = random_slot();
    void *block = pool[slot];
    pool[slot] = take_next(class_size);
    return block;
}

// ---- Orderly -----------------------------------------------------------------------------------
//
// Blocks are zeroed, rise in address and are never reused, so a game that reads fresh or freed
// memory, or sorts by address, plays alike whatever else it allocates. A failure that goes away
// here is a memory bug. The modes then bring back one danger at a time: "falling" turns round
// every comparison of addresses, and "spoilt" fills fresh and freed blocks.

static bool is_in(const char *arena, const void *block) {
    return arena && (uintptr_t)block - (uintptr_t)arena < ARENA_SIZE;
}

static bool is_orderly(const void *block) {
    return is_in(heap.arena, block) || is_in(heap.twin, block);
}

static void *take_orderly(size_t size, const void *site) {
    size_t room = (size / HEADER_SIZE + 2) * HEADER_SIZE;
    size_t start = size < ARENA_SIZE ? atomic_fetch_add(&heap.used, room) : ARENA_SIZE;
    if (start >= ARENA_SIZE || room > ARENA_SIZE - start)
        return NEXT(calloc)(1, size);
    bool falling = heap.falling && !is_site_excluded(site);
    char *arena = heap.twin && heap.to_move-- > 0 ? heap.twin : heap.arena;
    char *block = &arena[(falling ? ARENA_SIZE - start - room : start) + HEADER_SIZE];
    memcpy(block - sizeof size, &size, sizeof size);
    return block;
}

// ---- Pinned: at the same address under every setting, but filled as the others are -------------

static void *fill_pinned(void *block, bool is_fresh) {
    int perturb = (int)number_in("MALLOC_PERTURB_", 0);
    if (heap_kind() == HEAP_ORDERLY && heap.spoilt)
        memset(block, is_fresh ? FRESH_BYTE : FREED_BYTE, pinned_size(block));
    else if (perturb)
        memset(block, is_fresh ? ~perturb : perturb, pinned_size(block));
    return block;
}

// ---- What the game calls -----------------------------------------------------------------------

static void *take(size_t size, const void *site) {
    switch (heap_kind()) {
    case HEAP_SHUFFLED:
        return take_shuffled(size);
    case HEAP_ORDERLY: {
        void *block = take_orderly(size, site);
        return block && heap.spoilt && !is_site_excluded(site) ? memset(block, FRESH_BYTE, size)
                                                               : block;
    }
    default:
        return take_next(size);
    }
}

EXPORT void *malloc(size_t size) {
    return note_taken(take(size, CALLER), size);
}

EXPORT void *calloc(size_t nmemb, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(nmemb, size, &total) || heap_kind() <= HEAP_PLAIN)
        return note_taken(NEXT(calloc)(nmemb, size), total);
    if (heap.kind == HEAP_ORDERLY)
        return note_taken(take_orderly(total, CALLER), total);
    void *block = take_shuffled(total);
    return block ? note_taken(memset(block, 0, total), total) : NULL;
}

// These are not varied, but their blocks may lie where freed ones did.

EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return note_taken(NEXT(aligned_alloc)(alignment, size), size);
}

EXPORT void *memalign(size_t alignment, size_t size) {
    return note_taken(NEXT(memalign)(alignment, size), size);
}

EXPORT int posix_memalign(void **memptr, size_t alignment, size_t size) {
    int error = NEXT(posix_memalign)(memptr, alignment, size);
    note_taken(error ? NULL : *memptr, size);
    return error;
}

EXPORT size_t malloc_usable_size(void *ptr) {
    if (pinned_size(ptr))
        return pinned_size(ptr);
    return is_orderly(ptr) ? ((const size_t *)ptr)[-1] : NEXT(malloc_usable_size)(ptr);
}

EXPORT void free(void *ptr) {
    note_freed(ptr);
    if (pinned_size(ptr))
        fill_pinned(ptr, false);
    else if (!is_orderly(ptr))
        free_next(ptr);
    else if (heap.spoilt && !is_site_excluded(CALLER))
        memset(ptr, FREED_BYTE, malloc_usable_size(ptr));
}

// Moving the block makes a pointer that the game kept from before dangle, as it may on any machine.
static bool must_move(const void *block, size_t size) {
    if (heap_kind() == HEAP_ORDERLY)
        return !block || is_orderly(block);
    if (heap.kind != HEAP_SHUFFLED && !heap.perturb)
        return false;
    // Copying a large one at each growth would crawl.
    return !block || size <= (size_t)SMALLEST_CLASS << CLASS_COUNT;
}

EXPORT void *realloc(void *ptr, size_t size) {
    void *pinned = ptr ? NULL : take_pinned(size);
    if (pinned)
        return fill_pinned(pinned, true);
    if (!pinned_size(ptr) && !must_move(ptr, size)) {
        note_freed(ptr);
        return note_taken(NEXT(realloc)(ptr, size), size);
    }
    void *moved = malloc(size); // our own hooks, so that the new block is varied like any other
    if (ptr && moved) {
        size_t old_size = malloc_usable_size(ptr);
        memcpy(moved, ptr, old_size < size ? old_size : size);
        free(ptr);
    }
    return moved;
}
