#include "pinned.h"

#include "../base/sanitizer.h"
#include "../state/settings.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
    // These two leave a margin on both sides of the state's size, which differs between versions.
    SMALLEST_STATE = 1200,
    SLOT_BYTES = 2048,
    SLOT_COUNT = 8,
    ROUND_SIZE = 64 // a multiple of this is taken for a buffer or an array
};

#define SLOTS_ADDRESS ((uintptr_t)UINT64_C(0x200000000000)) // far from all else

static char *slots;
static size_t sizes[SLOT_COUNT];
static atomic_int slots_taken;

void *take_pinned(size_t size) {
    if (size < SMALLEST_STATE || size > SLOT_BYTES || size % ROUND_SIZE == 0 || !hosted() ||
        is_sanitized() || slots_taken >= SLOT_COUNT)
        return NULL;
    int slot = slots_taken++;
    if (slot == 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        char *mapped = mmap((void *)SLOTS_ADDRESS, SLOT_COUNT * SLOT_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        slots = mapped == MAP_FAILED ? NULL : mapped;
    }
    if (!slots || slot >= SLOT_COUNT)
        return NULL;
    sizes[slot] = size;
    return &slots[slot * SLOT_BYTES];
}

size_t pinned_size(const void *block) {
    uintptr_t slot = ((uintptr_t)block - (uintptr_t)slots) / SLOT_BYTES;
    return slots && slot < SLOT_COUNT ? sizes[slot] : 0;
}
