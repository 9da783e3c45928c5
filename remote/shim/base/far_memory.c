#include "far_memory.h"

#include "../exposed.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

// Just after the page of exposed.h. It is only a hint, so the kernel may choose another.
static _Atomic uintptr_t next = (uintptr_t)(EXPOSED_ADDRESS + (1 << 20));

void *map_far(size_t size, int file) {
    size_t page = (size_t)getpagesize();
    // One page stays free between two mappings, so that an overrun faults.
    uintptr_t hint = atomic_fetch_add(&next, (size / page + 2) * page);
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void *memory = mmap((void *)hint, size, PROT_READ | PROT_WRITE, flags, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}
