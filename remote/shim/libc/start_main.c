// Gives a hosted game's stack the same address in every run. Lua and Ruby seed their hashes from
// it, and so does any generator that takes the address of a local.
#include "../base/macros.h"
#include "../base/next.h"
#include "../state/settings.h"
#include "../vary/stack.h"

#include <alloca.h>

enum {
    STACK_BOUNDARY = 256 << 10 // a round figure, far more than a usual environment takes
};

// The environment lies above the stack, so each further variable would move all of it.
// NOLINTNEXTLINE(bugprone-reserved-identifier): what calls main
EXPORT int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini,
                             void *rtld_fini, void *stack_end) {
    size_t gap = hosted() ? (uintptr_t)__builtin_frame_address(0) % STACK_BOUNDARY : 0;
    void *skipped = alloca(gap + 1);
    __asm__ volatile("" : : "r"(skipped) : "memory"); // or the compiler would drop it
    request_stack_fill();
    fill_stack(0);
    return NEXT(__libc_start_main)(main, argc, argv, init, fini, rtld_fini, stack_end);
}
