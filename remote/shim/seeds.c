// Runtimes that mix an address into their seed. A hosted game gets the same chance in every run
// with one seed, so those addresses must stay the same too, whatever else is varied.
#include "vary.h"

#include <alloca.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/random.h>

// ---- The stack: Lua's and Ruby's hashes, and generators that take the address of a local -------

enum {
    STACK_BOUNDARY = 256 << 10
};

// The environment lies above the stack, so each further variable would move all of it.
// NOLINTNEXTLINE(bugprone-reserved-identifier): what calls main
EXPORT int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini,
                             void *rtld_fini, void *stack_end) {
    size_t gap = hosted() ? (uintptr_t)__builtin_frame_address(0) % STACK_BOUNDARY : 0;
    void *skipped = alloca(gap + 1);
    __asm__ volatile("" : : "r"(skipped) : "memory"); // or the compiler would drop it
    stack_is_due();
    fill_stack(0);
    return NEXT(__libc_start_main)(main, argc, argv, init, fini, rtld_fini, stack_end);
}

// ---- Lua: math.random and the order of `pairs` depend on the address of the interpreter's state -
//
// Lua is often linked statically, so the state is known by how it is allocated: early, by realloc
// from NULL, and with an odd size of about 1,500 bytes. Another such block loses only its chance
// to get another address.

enum {
    SMALLEST_STATE = 1200,
    SLOT_BYTES = 2048,
    SLOT_COUNT = 8,
    ROUND_SIZE = 64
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

// ---- OpenSSL, and so Node: its generator mixes in its own address, and the thread's ------------

static int give_bytes(unsigned char *bytes, int count) {
    fill_with_entropy(bytes, count > 0 ? (size_t)count : 0, NULL);
    return 1;
}

static int is_seeded(void) {
    return 1;
}

// OpenSSL's RAND_METHOD.
typedef struct {
    void *seed;
    int (*bytes)(unsigned char *bytes, int count);
    void *cleanup, *add;
    int (*pseudorand)(unsigned char *bytes, int count);
    int (*status)(void);
} rand_method_t;

// It is there if the game is linked with OpenSSL.
__attribute__((weak, visibility("default"))) int RAND_set_rand_method(const rand_method_t *method);

__attribute__((constructor)) static void replace_generator(void) {
    static const rand_method_t ours = {
        .bytes = give_bytes, .pseudorand = give_bytes, .status = is_seeded};
    if (hosted() && RAND_set_rand_method)
        RAND_set_rand_method(&ours);
}

// An interpreter loads OpenSSL later. Its calls then come here.
EXPORT int RAND_bytes(unsigned char *bytes, int count) {
    int (*next)(unsigned char *, int) = hosted() ? NULL : NEXT(RAND_bytes);
    if (next)
        return next(bytes, count);
    // Also for a library that was loaded privately, where we cannot find it.
    return count >= 0 && getrandom(bytes, (size_t)count, 0) == count;
}
