#include "stack.h"

#include "../base/macros.h"
#include "../base/sanitizer.h"
#include "variation.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>

enum {
    // A round figure: enough for the frames of most steps, and quick to fill at every one.
    FILLED_BYTES = 32 << 10,
    USUAL_STACK_BYTES = 8 << 20 // Linux's default limit
};

// A fill is safe in the upper half of this thread's stack. Anywhere else, as on a coroutine's small
// stack, it might overflow.
static PER_THREAD uintptr_t safe_start, safe_size;
static PER_THREAD bool is_requested;

void request_stack_fill(void) {
    is_requested = setting_of(VARY_STACK) != UNVARIED && !is_sanitized();
}

void note_stack(size_t size) {
    safe_size = size < 8 * FILLED_BYTES ? 0 : size / 2;
    safe_start = (uintptr_t)__builtin_frame_address(0) + FILLED_BYTES - safe_size;
    request_stack_fill();
}

static __attribute__((noinline)) int fill_frame(int result, int byte) {
    char frame[FILLED_BYTES];
    memset(frame, byte, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory"); // or the compiler would drop it
    return result;
}

int fill_stack(int result) {
    if (!is_requested || (uintptr_t)__builtin_frame_address(0) - safe_start >= safe_size)
        return result;
    is_requested = false;
    return fill_frame(result, (int)setting_of(VARY_STACK));
}

void fill_main_stack(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    note_stack(limit.rlim_cur < USUAL_STACK_BYTES ? limit.rlim_cur : USUAL_STACK_BYTES);
    fill_stack(0);
}
