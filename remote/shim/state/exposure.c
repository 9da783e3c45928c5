#include "exposure.h"

#include <stddef.h>
#include <sys/mman.h>

exposed_t *exposure(void) {
    static exposed_t unseen;
    static exposed_t *exposed;
    if (!exposed) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        exposed = mmap((void *)(uintptr_t)EXPOSED_ADDRESS, sizeof *exposed, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        exposed = exposed == MAP_FAILED ? &unseen : exposed;
        exposed->magic = EXPOSED_MAGIC;
    }
    return exposed;
}
